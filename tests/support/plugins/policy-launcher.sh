#!/bin/sh
# A bare CLI binary has no policy launcher. Like Pulumi's own, this one runs in the pack's folder.
script=$(node -p "require.resolve('@pulumi/pulumi/cmd/run-policy-pack')") || exit 1
exec node "$script" "$@"
