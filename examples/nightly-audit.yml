# Audits a fleet each night under GitHub Actions, with one job for each AWS account. A job fails when a group is armed or
# cannot be read. Stale groups are listed and pass, since a stack with `refresh: always` is stale after each scale-up.
#
# Tag every stack with its account, since one without the tag is not audited: pulumi stack tag set aws-account 111111111111
# If all your stacks are in one account, list that one and drop --tag. To accept a risk, add --except <name, URN or stack>.
#
# Variables: CAPACITY_GUARD_REF (a commit), AWS_REGION.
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
    strategy:
      fail-fast: false
      matrix:
        account: ["111111111111", "222222222222"]
    steps:
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - uses: pulumi/actions@v7
        with:
          pulumi-version: 3.281.0
      - name: Install
        env:
          CAPACITY_GUARD_URL: ${{ secrets.CAPACITY_GUARD_URL }}
          CAPACITY_GUARD_REF: ${{ vars.CAPACITY_GUARD_REF }}
        run: npm install --allow-git=root --prefix "$RUNNER_TEMP/audit" "git+$CAPACITY_GUARD_URL#$CAPACITY_GUARD_REF"
      - uses: aws-actions/configure-aws-credentials@v5
        with:
          role-to-assume: arn:aws:iam::${{ matrix.account }}:role/capacity-audit
          aws-region: ${{ vars.AWS_REGION }}
      - name: Audit
        env:
          ACCOUNT: ${{ matrix.account }}
          PULUMI_ACCESS_TOKEN: ${{ secrets.PULUMI_ACCESS_TOKEN }}
        run: |
          "$RUNNER_TEMP/audit/node_modules/.bin/capacity-guard" audit --all --tag "aws-account=$ACCOUNT" \
            --shell-credentials --fail-on armed --markdown >> "$GITHUB_STEP_SUMMARY"
