# Previews each pull request, and deploys main. List your Pulumi projects, in any language, and their stacks in the matrix.
# Variables: CAPACITY_GUARD_REF (a commit), AWS_REGION, AWS_PREVIEW_ROLE_ARN, AWS_DEPLOY_ROLE_ARN.
# Secrets: CAPACITY_GUARD_URL (where to clone the pack from, with a token if it is private), PULUMI_ACCESS_TOKEN.
name: Pulumi
on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read
  id-token: write
  pull-requests: write

jobs:
  pulumi:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        include:
          - { folder: ., stack: dev }
          # Where a finding says to run with --refresh, add `refresh: true` in the same pull request.
          - { folder: platform/eks, stack: prod, refresh: true }
    defaults:
      run:
        working-directory: ${{ matrix.folder }}
    env:
      # 1-advisory, then 2-block-shrinks, then 3-mandatory.
      STAGE: 2-block-shrinks
      FOLDER: ${{ matrix.folder }}
      STACK: ${{ matrix.stack }}
      REFRESH: ${{ matrix.refresh && 'yes' || '' }}
      PULUMI_ACCESS_TOKEN: ${{ secrets.PULUMI_ACCESS_TOKEN }}
    steps:
      - uses: actions/checkout@v5
      # The pack needs Node whatever the project's language. Add your own toolchain's setup step here.
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          # The cache would look for the project's package manager before that is installed, and fail the job.
          package-manager-cache: false
      - name: Provide pnpm, for a project that uses it
        if: hashFiles('**/pnpm-lock.yaml') != ''
        run: corepack enable pnpm
      - uses: pulumi/actions@v7
        with:
          pulumi-version: 3.281.0
      - name: Install the pack and the project's dependencies
        env:
          CAPACITY_GUARD_URL: ${{ secrets.CAPACITY_GUARD_URL }}
          CAPACITY_GUARD_REF: ${{ vars.CAPACITY_GUARD_REF }}
        run: |
          git clone --quiet "$CAPACITY_GUARD_URL" "$RUNNER_TEMP/guard"
          git -C "$RUNNER_TEMP/guard" checkout --quiet "$CAPACITY_GUARD_REF"
          (cd "$RUNNER_TEMP/guard" && npm ci --include=dev)
          pulumi install
      - uses: aws-actions/configure-aws-credentials@v5
        with:
          role-to-assume: ${{ github.event_name == 'push' && vars.AWS_DEPLOY_ROLE_ARN || vars.AWS_PREVIEW_ROLE_ARN }}
          aws-region: ${{ vars.AWS_REGION }}
      - name: Preview
        if: github.event_name == 'pull_request'
        run: |
          set -o pipefail
          status=0
          pulumi preview --stack "$STACK" ${REFRESH:+--refresh} \
            --policy-pack "$RUNNER_TEMP/guard" --policy-pack-config "$RUNNER_TEMP/guard/examples/$STAGE.json" \
            2>&1 | tee "$RUNNER_TEMP/preview.log" || status=$?
          # A policy is not told its level, so only Pulumi knows whether a finding has blocked the run.
          if [ "$status" = 0 ]; then
            verdict="**Not blocked.** The preview passed."
          elif grep -qF '[mandatory]' "$RUNNER_TEMP/preview.log"; then
            verdict="**Blocked** by a mandatory policy."
          else
            verdict="**The preview failed,** and not on a policy. The job's log says why."
          fi
          # A comment has room for the findings of many stacks, and not for all their safe groups too.
          {
            printf '%s (%s, %s)\n\n' "$verdict" "$FOLDER" "$STACK"
            if grep -qE '\| (violation|warning|waived) \|' "$GITHUB_STEP_SUMMARY"; then
              grep -vF '| passed |' "$GITHUB_STEP_SUMMARY"
              echo
            fi
          } > "$RUNNER_TEMP/result.md"
          exit "$status"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        with:
          name: result-${{ strategy.job-index }}
          path: ${{ runner.temp }}/result.md
      # A plain `up` previews first, and only a preview shows removals and renames. The action's own `up` skips it.
      - name: Deploy
        if: github.event_name == 'push'
        run: |
          pulumi up --yes --stack "$STACK" ${REFRESH:+--refresh} \
            --policy-pack "$RUNNER_TEMP/guard" --policy-pack-config "$RUNNER_TEMP/guard/examples/$STAGE.json"

  comment:
    needs: pulumi
    if: ${{ !cancelled() && github.event_name == 'pull_request' }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: result-*
          path: results
      - name: Show the results on the pull request, the blocked stacks first
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          NUMBER: ${{ github.event.number }}
        run: |
          mapfile -t results < <(find results -name result.md | sort)
          [ "${#results[@]}" -gt 0 ] || exit 0
          { grep -L '^\*\*Not blocked' "${results[@]}" || true; grep -l '^\*\*Not blocked' "${results[@]}" || true; } |
            xargs cat > comment.md
          truncate --size='<65000' comment.md
          gh pr comment "$NUMBER" --body-file comment.md --edit-last --create-if-none
