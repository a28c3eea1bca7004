# Previews each merge request, and deploys the default branch. List your Pulumi projects, in any language, and their stacks
# in the matrix. CI/CD variables: CAPACITY_GUARD_URL (where to clone the pack from, with a token if it is private),
# CAPACITY_GUARD_REF (a commit), PULUMI_ACCESS_TOKEN, AWS_ROLE_ARN and AWS_REGION.
.stacks:
  parallel:
    matrix:
      - { FOLDER: ., STACK: [dev, staging] }
      # Where a finding says to run with --refresh, add `REFRESH: "yes"` in the same merge request.
      - { FOLDER: platform/eks, STACK: prod, REFRESH: "yes" }

default:
  image:
    # It has Node, which the pack needs, beside the other languages.
    name: pulumi/pulumi:3.281.0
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
    - cd "$FOLDER"
    - pulumi install

variables:
  # 1-advisory, then 2-block-shrinks, then 3-mandatory.
  STAGE: 2-block-shrinks

preview:
  extends: .stacks
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    CAPACITY_GUARD_REPORT: $CI_PROJECT_DIR/capacity-guard.json
  script:
    - pulumi preview --stack "$STACK" ${REFRESH:+--refresh} --policy-pack "$GUARD" --policy-pack-config "$GUARD/examples/$STAGE.json"
  # The merge request links to the report.
  artifacts:
    when: always
    expose_as: Capacity Guard
    paths:
      - capacity-guard.json

# A plain `up` previews first, and only a preview shows removals and renames.
deploy:
  extends: .stacks
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  resource_group: $FOLDER/$STACK
  script:
    - pulumi up --yes --stack "$STACK" ${REFRESH:+--refresh} --policy-pack "$GUARD" --policy-pack-config "$GUARD/examples/$STAGE.json"
