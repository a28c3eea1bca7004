# For a Pulumi project at the repository's root that has pulumi-capacity-guard among its npm dependencies.
# Set AWS_ROLE_ARN, AWS_REGION, PULUMI_ACCESS_TOKEN and STACK as CI/CD variables.
preview:
  image:
    name: pulumi/pulumi-nodejs
    entrypoint: [""]
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  id_tokens:
    AWS_ID_TOKEN:
      aud: sts.amazonaws.com
  variables:
    AWS_WEB_IDENTITY_TOKEN_FILE: /tmp/aws-id-token
    CAPACITY_GUARD_REPORT: $CI_PROJECT_DIR/capacity-guard.json
  script:
    - printf '%s' "$AWS_ID_TOKEN" > "$AWS_WEB_IDENTITY_TOKEN_FILE"
    - npm ci
    - pulumi preview --stack "$STACK" --policy-pack node_modules/pulumi-capacity-guard
  artifacts:
    when: always
    paths:
      - capacity-guard.json
