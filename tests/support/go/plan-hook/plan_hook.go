// The bridge expects Pulumi's fork of Terraform's plugin SDK, which has no release that every Go proxy serves. This file
// gives HashiCorp's own release the two things that the bridge calls and that it lacks.

package schema

import (
	"context"

	"github.com/hashicorp/go-cty/cty"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/internal/configs/hcl2shim"
	"github.com/hashicorp/terraform-plugin-sdk/v2/terraform"
)

// HCL2ValueFromConfigValue exports an internal function of the SDK.
func HCL2ValueFromConfigValue(value any) cty.Value {
	return hcl2shim.HCL2ValueFromConfigValue(value)
}

// PlanResourceChangeExtraRequest carries the function by which the bridge applies ignoreChanges.
type PlanResourceChangeExtraRequest struct {
	tfprotov5.PlanResourceChangeRequest
	TransformInstanceDiff func(*terraform.InstanceDiff) *terraform.InstanceDiff
}

// PlanResourceChangeExtraResponse carries the diff that the plan was made from.
type PlanResourceChangeExtraResponse struct {
	tfprotov5.PlanResourceChangeResponse
	InstanceDiff *terraform.InstanceDiff
}

type diffHook func(*terraform.InstanceDiff) *terraform.InstanceDiff

type diffHookKey struct{}

// PlanResourceChangeExtra is the SDK's own plan, with the bridge's function run on the diff.
func (s *GRPCProviderServer) PlanResourceChangeExtra(ctx context.Context, request *PlanResourceChangeExtraRequest) (*PlanResourceChangeExtraResponse, error) {
	response := &PlanResourceChangeExtraResponse{InstanceDiff: terraform.NewInstanceDiff()}
	hook := diffHook(func(diff *terraform.InstanceDiff) *terraform.InstanceDiff {
		response.InstanceDiff = request.TransformInstanceDiff(diff)
		return response.InstanceDiff
	})
	plan, err := s.PlanResourceChange(context.WithValue(ctx, diffHookKey{}, hook), &request.PlanResourceChangeRequest)
	if plan != nil {
		response.PlanResourceChangeResponse = *plan
	}
	return response, err
}

// runDiffHook is called by PlanResourceChange, between working out the diff and planning from it.
func runDiffHook(ctx context.Context, diff *terraform.InstanceDiff) *terraform.InstanceDiff {
	hook, isSet := ctx.Value(diffHookKey{}).(diffHook)
	if !isSet || diff == nil {
		return diff
	}
	return hook(diff)
}
