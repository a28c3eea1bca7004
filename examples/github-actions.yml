# For a Pulumi project at the repository's root that has pulumi-capacity-guard among its npm dependencies.
name: Preview
on: pull_request

permissions:
  contents: read
  id-token: write

jobs:
  preview:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: npm ci
      - uses: aws-actions/configure-aws-credentials@v5
        with:
          role-to-assume: ${{ vars.AWS_PREVIEW_ROLE_ARN }}
          aws-region: ${{ vars.AWS_REGION }}
      - uses: pulumi/actions@v6
        with:
          command: preview
          stack-name: ${{ vars.PULUMI_STACK }}
          policyPacks: node_modules/pulumi-capacity-guard
        env:
          PULUMI_ACCESS_TOKEN: ${{ secrets.PULUMI_ACCESS_TOKEN }}
          CAPACITY_GUARD_REPORT: ${{ runner.temp }}/capacity-guard.json
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: capacity-guard
          path: ${{ runner.temp }}/capacity-guard.json
