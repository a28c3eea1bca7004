// A thin aws provider on the real Terraform bridge. The bridge and the plugin SDK do every diff, plan and
// ignoreChanges. This code only declares the attributes, and says which sizes each call sends.
package main

import (
	"context"
	"os"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	shim "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim/sdk-v2"
	pulumi "github.com/pulumi/pulumi/sdk/v3/go/common/resource"
)

// version is set by the build, to that of the @pulumi/aws that the test programs use.
var version string

func main() {
	provider := &schema.Provider{
		Schema:               settings,
		ConfigureContextFunc: configure,
		ResourcesMap: map[string]*schema.Resource{
			"aws_eks_node_group":        nodeGroup(),
			"aws_autoscaling_group":     autoScalingGroup(),
			"aws_cloudformation_stack":  cloudFormationStack(),
			"aws_ecs_service":           ecsService(),
			"aws_appautoscaling_target": scalableTarget(),
			"aws_autoscaling_schedule":  schedule(),
			"aws_eks_cluster":           plain(attributes{"name": text(optional, computed, forceNew), "role_arn": text(optional, forceNew)}),
			"aws_iam_role":              iamRole(),
			"aws_s3_bucket":             bucket(),
			"aws_subnet":                plain(attributes{"vpc_id": text(required, forceNew)}),
		},
		DataSourcesMap: map[string]*schema.Resource{
			"aws_autoscaling_group": getGroup(), "aws_eks_node_group": getNodeGroup(), "aws_ecs_service": getService(),
			"aws_instances": getInstances(),
		},
	}
	autoNamed := func(attribute, name string) map[string]*tfbridge.SchemaInfo {
		return map[string]*tfbridge.SchemaInfo{attribute: tfbridge.AutoName(name, 255, "-")}
	}
	info := tfbridge.ProviderInfo{
		P:       shim.NewProvider(provider),
		Name:    "aws",
		Version: version,
		Config: map[string]*tfbridge.SchemaInfo{
			"region":      {ForcesProviderReplace: &playsV6},
			"role_chain":  {Name: "assumeRoles"},
			"assume_role": {Name: "assumeRole"},
		},
		DataSources: map[string]*tfbridge.DataSourceInfo{
			"aws_autoscaling_group": {Tok: "aws:autoscaling/getGroup:getGroup"},
			"aws_eks_node_group":    {Tok: "aws:eks/getNodeGroup:getNodeGroup"},
			"aws_ecs_service":       {Tok: "aws:ecs/getService:getService"},
			"aws_instances":         {Tok: "aws:ec2/getInstances:getInstances"},
		},
		Resources: map[string]*tfbridge.ResourceInfo{
			"aws_eks_node_group":        {Tok: "aws:eks/nodeGroup:NodeGroup", Fields: autoNamed("node_group_name", "nodeGroupName")},
			"aws_autoscaling_group":     {Tok: "aws:autoscaling/group:Group", Fields: autoNamed("name", "name")},
			"aws_cloudformation_stack":  {Tok: "aws:cloudformation/stack:Stack", Fields: autoNamed("name", "name")},
			"aws_eks_cluster":           {Tok: "aws:eks/cluster:Cluster", Fields: autoNamed("name", "name")},
			"aws_ecs_service":           {Tok: "aws:ecs/service:Service", Fields: autoNamed("name", "name")},
			"aws_appautoscaling_target": {Tok: "aws:appautoscaling/target:Target"},
			"aws_autoscaling_schedule":  {Tok: "aws:autoscaling/schedule:Schedule"},
			"aws_iam_role":              {Tok: "aws:iam/role:Role", Fields: autoNamed("name", "name")},
			"aws_s3_bucket":             {Tok: "aws:s3/bucket:Bucket", Fields: autoNamed("bucket", "bucket")},
			"aws_subnet":                {Tok: "aws:ec2/subnet:Subnet"},
		},
	}
	for _, resource := range info.Resources {
		resource.PreCheckCallback = withProvidersRegion
	}
	tfbridge.Main("aws", version, info, nil)
}

// Up to pulumi-aws v6, a new region replaces the provider itself. From v7 on, it is an input of each resource.
var playsV6 = os.Getenv("PLAYS_AWS_V6") == "true"

// withProvidersRegion does as pulumi-aws v7 does, so that a provider in another region replaces a resource.
func withProvidersRegion(_ context.Context, inputs, settings pulumi.PropertyMap) (pulumi.PropertyMap, error) {
	region, hasRegion := settings["region"]
	if !hasRegion {
		region = pulumi.NewProperty(os.Getenv("AWS_REGION"))
	}
	if _, isStated := inputs["region"]; isStated || playsV6 {
		return inputs, nil
	}
	withRegion := inputs.Copy()
	withRegion["region"] = region
	return withRegion, nil
}
