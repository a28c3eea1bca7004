export const HELP = `Lists the groups that a later Pulumi update would shrink. It reads stored states
and AWS, with each group's own provider settings, and changes nothing.

Usage:
  capacity-guard audit                     the current stack
  capacity-guard audit --stack <name>...   these stacks
  capacity-guard audit --all               every stack of the backend
  capacity-guard audit <export.json>...    files from \`pulumi stack export\`
  capacity-guard keep --help               the transform, for any language

Options:
  -s, --stack <name>...      a stack's name, or <org>/<project>/<stack>
  -a, --all                  every stack, in every project
  -p, --project <name>       with --all, only the stacks of this project
  -o, --organization <name>  with --all, only those of this organization
  -t, --tag <name[=value]>   with --all, only those with this tag
      --fail-on <risk>       armed, or stale (the default), which includes armed
      --except <pattern>     list these groups, but leave them out of the exit
                             code: a name, a URN or a stack, with * for any text
      --shell-credentials    read with this shell's AWS credentials, in place of
                             the keys, tokens and profiles in the state
      --json                 print JSON
      --markdown             print the table as Markdown
      --concurrency <n>      how many stacks to export at once (default 8)
      --timeout <seconds>    for one export, and one read of AWS (default 60)
      --version              print the version
  -h, --help                 print this

Risks:
  armed        a refresh or a later update sends a size below the live one
  stale        it ignores a stored size below the live one, which its next
               edit of a bound sends
  unverified   it could not be read; the cause is given
  none         neither

Exit code: 0 if nothing is at risk, 1 if something is, and 2 if anything could
not be read or written, or the arguments are wrong.
`;
