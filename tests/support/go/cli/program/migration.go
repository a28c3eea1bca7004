package main

import (
	"context"
	"os"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// inComponent gives the group a parent if the variable MEMBER names it. That parent migrates its state to this name.
func inComponent(ctx *pulumi.Context) ([]pulumi.ResourceOption, error) {
	member := os.Getenv("MEMBER")
	if member == "" {
		return nil, nil
	}
	rename := func(_ context.Context, args *pulumi.StateMigrationArgs) (*pulumi.StateMigrationResult, error) {
		group := args.OldState[1]
		oldURN := group["urn"].(string)
		newURN := oldURN[:strings.LastIndex(oldURN, "::")] + "::" + member
		if oldURN == newURN {
			return nil, nil
		}
		group["urn"] = newURN
		return &pulumi.StateMigrationResult{NewState: args.OldState, Successors: map[string]string{oldURN: newURN}}, nil
	}
	team := &struct{ pulumi.ResourceState }{}
	err := ctx.RegisterComponentResource("shop:index:Team", "team", team, pulumi.StateMigrations([]pulumi.StateMigration{rename}))
	return []pulumi.ResourceOption{pulumi.Parent(team)}, err
}
