package main

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

func isDaemon(d *schema.ResourceData) bool { return d.Get("scheduling_strategy") == "DAEMON" }

func ecsService() *schema.Resource {
	count := func(d *schema.ResourceData) *sizes {
		if isDaemon(d) || (d.Id() != "" && !d.HasChange("desired_count")) {
			return nil
		}
		return &sizes{Desired: size(d, "desired_count")}
	}
	service := resource(attributes{
		"name":                text(required, forceNew),
		"cluster":             text(optional, computed, forceNew),
		"launch_type":         text(optional, computed, forceNew),
		"iam_role":            text(optional, computed, forceNew),
		"scheduling_strategy": text(optional, forceNew, func(s *schema.Schema) { s.Default = "REPLICA" }),
		"desired_count": number(optional, func(s *schema.Schema) {
			s.DiffSuppressFunc = func(_, _, _ string, d *schema.ResourceData) bool { return isDaemon(d) }
		}),
		"task_definition": text(optional), "platform_version": text(optional, computed), "propagate_tags": text(optional),
		"wait_for_steady_state": flag(optional), "force_delete": flag(optional), "force_new_deployment": flag(optional),
		"enable_ecs_managed_tags": flag(optional), "enable_execute_command": flag(optional),
		"deployment_maximum_percent": number(optional), "deployment_minimum_healthy_percent": number(optional),
		"health_check_grace_period_seconds": number(optional),
		"tags":                              textMap(optional),
		"service_registries":                blocks(attributes{"registry_arn": text(required)}, optional, single),
		"deployment_controller":             blocks(attributes{"type": text(optional)}, optional, single),
		"capacity_provider_strategy":        blocks(attributes{"capacity_provider": text(required), "weight": number(optional)}, optional, asSet),
	}, behaviour{
		name: "name",
		create: func(d *schema.ResourceData) request {
			return request{Service: "ecs", Cluster: d.Get("cluster").(string), Sizes: count(d), ReturnsAtOnce: !d.Get("wait_for_steady_state").(bool)}
		},
		update: func(d *schema.ResourceData) request { return request{Sizes: count(d)} },
		read: func(found record) map[string]any {
			return map[string]any{"desired_count": *found.Sizes.Desired, "launch_type": first(found.Props["launch_type"].(string), "EC2")}
		},
	})
	if playsV6 {
		replaceAsV6(service)
	}
	return service
}

// replaceAsV6 has a service replaced for its controller, and for its capacity providers unless a deployment is forced.
func replaceAsV6(service *schema.Resource) {
	service.Schema["deployment_controller"].Elem.(*schema.Resource).Schema["type"].ForceNew = true
	service.CustomizeDiff = func(_ context.Context, d *schema.ResourceDiff, _ any) error {
		const strategy = "capacity_provider_strategy"
		if d.Id() == "" || !d.HasChange(strategy) || d.Get("force_new_deployment").(bool) {
			return nil
		}
		var failures []error
		for _, key := range d.GetChangedKeysPrefix(strategy) {
			if d.HasChange(key) {
				failures = append(failures, d.ForceNew(key))
			}
		}
		return errors.Join(failures...)
	}
}

func getService() *schema.Resource {
	return &schema.Resource{
		Schema: attributes{
			"service_name": text(required), "cluster_arn": text(required), "region": text(optional, computed),
			"arn": text(computed), "desired_count": number(computed), "running_count": number(computed), "status": text(computed),
		},
		ReadContext: func(_ context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
			found, err := meta.(*client).call("describe", d, request{Name: d.Get("service_name").(string), Cluster: d.Get("cluster_arn").(string)})
			if err != nil {
				return diag.FromErr(err)
			}
			d.SetId(found.Arn)
			return diag.FromErr(errors.Join(d.Set("arn", found.Arn), d.Set("status", found.Status),
				d.Set("desired_count", *found.Sizes.Desired), d.Set("running_count", found.Instances)))
		},
	}
}

func scalableTarget() *schema.Resource {
	register := func(d *schema.ResourceData) request {
		if d.Id() != "" && !d.HasChangesExcept("tags") {
			return request{}
		}
		return request{Service: "application-autoscaling", Sizes: &sizes{Min: size(d, "min_capacity"), Max: size(d, "max_capacity")}}
	}
	return resource(attributes{
		"resource_id":        text(required, forceNew),
		"scalable_dimension": text(required, forceNew),
		"service_namespace":  text(required, forceNew),
		"min_capacity":       number(required),
		"max_capacity":       number(required),
		"role_arn":           text(optional, computed),
		"tags":               textMap(optional),
		"suspended_state": blocks(attributes{
			"dynamic_scaling_in_suspended": flag(optional), "dynamic_scaling_out_suspended": flag(optional),
			"scheduled_scaling_suspended": flag(optional),
		}, optional, computed, single),
	}, behaviour{
		name: "resource_id", create: register, update: register,
		read: func(found record) map[string]any {
			return map[string]any{"min_capacity": *found.Sizes.Min, "max_capacity": *found.Sizes.Max}
		},
	})
}

func schedule() *schema.Resource {
	return plain(attributes{
		"autoscaling_group_name": text(required, forceNew), "scheduled_action_name": text(required, forceNew),
		"min_size": number(optional, computed), "max_size": number(optional, computed), "desired_capacity": number(optional, computed),
		"recurrence": text(optional, computed),
	})
}
