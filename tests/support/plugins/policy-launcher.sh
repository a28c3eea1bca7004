#!/bin/sh
# A bare CLI binary has no policy launcher. Like Pulumi's own, this one runs in the pack's folder.
exec node "$(node -p "require.resolve('@pulumi/pulumi/cmd/run-policy-pack')")" "$@"
