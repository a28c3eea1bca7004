# Previews each merge request, and deploys the default branch. For a Pulumi project in any language at the repository's root.
# CI/CD variables: CAPACITY_GUARD_URL (where to clone the pack from, with a token if it is private), CAPACITY_GUARD_REF (a
# tag or commit), STACK, PULUMI_ACCESS_TOKEN, AWS_ROLE_ARN and AWS_REGION.
default:
  image:
    # It has Node, which the pack needs, beside the other languages.
    name: pulumi/pulumi:3.277.0
    entrypoint: [""]
  id_tokens:
    AWS_ID_TOKEN:
      aud: sts.amazonaws.com
  before_script:
    - export GUARD="$(mktemp -d)" AWS_WEB_IDENTITY_TOKEN_FILE="$(mktemp)"
    - printf '%s' "$AWS_ID_TOKEN" > "$AWS_WEB_IDENTITY_TOKEN_FILE"
    - git clone --quiet "$CAPACITY_GUARD_URL" "$GUARD"
    - git -C "$GUARD" checkout --quiet "$CAPACITY_GUARD_REF"
    - (cd "$GUARD" && npm ci --include=dev)
    - pulumi install

variables:
  # 1-advisory, then 2-block-shrinks, then 3-mandatory.
  STAGE: 2-block-shrinks

preview:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    CAPACITY_GUARD_REPORT: $CI_PROJECT_DIR/capacity-guard.json
  script:
    - pulumi preview --stack "$STACK" --policy-pack "$GUARD" --policy-pack-config "$GUARD/examples/$STAGE.json"
  # The merge request links to the report.
  artifacts:
    when: always
    expose_as: Capacity Guard
    paths:
      - capacity-guard.json

# A plain `up` previews first, and only a preview shows removals and renames.
deploy:
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  resource_group: $STACK
  script:
    - pulumi up --yes --stack "$STACK" --policy-pack "$GUARD" --policy-pack-config "$GUARD/examples/$STAGE.json"
