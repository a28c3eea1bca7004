// A program on the real Go SDK, with one node group whose max is in the variable MAX. Its size is 2, or SIZE.
package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"strconv"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		if output, err := exec.Command("capacity-guard", "keep").CombinedOutput(); err != nil {
			return fmt.Errorf("%w: %s", err, output)
		}
		return declare(ctx)
	})
}

func declare(ctx *pulumi.Context) error {
	maxSize, err := strconv.Atoi(os.Getenv("MAX"))
	if err != nil {
		return err
	}
	size, err := strconv.Atoi(cmp.Or(os.Getenv("SIZE"), "2"))
	if err != nil {
		return err
	}
	props := pulumi.ToMap(map[string]any{
		"clusterName":   "main",
		"nodeRoleArn":   "arn:aws:iam::111111111111:role/nodes",
		"subnetIds":     []any{"subnet-a"},
		"scalingConfig": map[string]any{"minSize": 1, "maxSize": maxSize, "desiredSize": size},
	})
	var group struct{ pulumi.CustomResourceState }
	options, err := inComponent(ctx)
	if err != nil {
		return err
	}
	options = append(options, pulumi.Version(os.Getenv("AWS_VERSION")))
	return ctx.RegisterResource("aws:eks/nodeGroup:NodeGroup", cmp.Or(os.Getenv("MEMBER"), "pool"), props, &group, options...)
}
