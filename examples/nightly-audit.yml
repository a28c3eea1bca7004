# Audits every stack each night under GitHub Actions, and fails when a group is at risk or cannot be read.
# Variables: CAPACITY_GUARD_REF (a tag or commit), AWS_REGION, AWS_AUDIT_ROLE_ARN.
# Secrets: CAPACITY_GUARD_URL (where to clone the pack from, with a token if it is private), PULUMI_ACCESS_TOKEN.
name: Capacity audit
on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  id-token: write

jobs:
  audit:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - uses: pulumi/actions@v6
        with:
          pulumi-version: 3.277.0
      - name: Install
        env:
          CAPACITY_GUARD_URL: ${{ secrets.CAPACITY_GUARD_URL }}
          CAPACITY_GUARD_REF: ${{ vars.CAPACITY_GUARD_REF }}
        run: npm install --prefix "$RUNNER_TEMP/audit" "git+$CAPACITY_GUARD_URL#$CAPACITY_GUARD_REF"
      - uses: aws-actions/configure-aws-credentials@v5
        with:
          role-to-assume: ${{ vars.AWS_AUDIT_ROLE_ARN }}
          aws-region: ${{ vars.AWS_REGION }}
      - name: Audit
        env:
          PULUMI_ACCESS_TOKEN: ${{ secrets.PULUMI_ACCESS_TOKEN }}
        run: |
          "$RUNNER_TEMP/audit/node_modules/.bin/capacity-guard" audit --all --markdown >> "$GITHUB_STEP_SUMMARY"
