// Pins the release of Terraform's plugin SDK to which scripts/real-stack.mjs adds plan_hook.go.
module capacity-guard/plan-hook

go 1.26

require github.com/hashicorp/terraform-plugin-sdk/v2 v2.40.0
