// Serves a released terraform-provider-aws binary as Pulumi's aws provider. Its schemas, plans, waits and calls to AWS
// are then the real ones. This code only gives the resources their Pulumi names.
package main

import (
	"context"
	"log"
	"os"

	"github.com/pulumi/pulumi-terraform-bridge/v3/dynamic/internal/shim/run"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/pf/proto"
	pfbridge "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/pf/tfbridge"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
)

// version is set by the build, to that of the @pulumi/aws that the test programs use.
var version string

type fields = map[string]*tfbridge.SchemaInfo

func autoName(name string) *tfbridge.SchemaInfo { return tfbridge.AutoName(name, 255, "-") }

func main() {
	ctx := context.Background()
	provider, err := run.LocalProvider(ctx, os.Getenv("TERRAFORM_PROVIDER"))
	if err != nil {
		log.Fatal(err)
	}
	defer provider.Close()

	pfbridge.Main(ctx, "aws", tfbridge.ProviderInfo{
		P:            proto.New(ctx, provider),
		Name:         "aws",
		Version:      version,
		MetadataInfo: tfbridge.NewProviderMetadata(nil),
		DataSources: map[string]*tfbridge.DataSourceInfo{
			"aws_autoscaling_group": {Tok: "aws:autoscaling/getGroup:getGroup"},
			"aws_eks_node_group":    {Tok: "aws:eks/getNodeGroup:getNodeGroup"},
			"aws_ecs_service":       {Tok: "aws:ecs/getService:getService"},
			"aws_instances":         {Tok: "aws:ec2/getInstances:getInstances"},
		},
		Resources: map[string]*tfbridge.ResourceInfo{
			"aws_eks_node_group":        {Tok: "aws:eks/nodeGroup:NodeGroup", Fields: fields{"node_group_name": autoName("nodeGroupName")}},
			"aws_autoscaling_group":     {Tok: "aws:autoscaling/group:Group", Fields: fields{"name": autoName("name")}},
			"aws_ecs_service":           {Tok: "aws:ecs/service:Service", Fields: fields{"name": autoName("name")}},
			"aws_launch_template":       {Tok: "aws:ec2/launchTemplate:LaunchTemplate", Fields: fields{"name": autoName("name")}},
			"aws_appautoscaling_target": {Tok: "aws:appautoscaling/target:Target"},
			"aws_autoscaling_schedule":  {Tok: "aws:autoscaling/schedule:Schedule"},
			"aws_subnet":                {Tok: "aws:ec2/subnet:Subnet"},
		},
	}, pfbridge.ProviderMetadata{PackageSchema: []byte("{}")})
}
