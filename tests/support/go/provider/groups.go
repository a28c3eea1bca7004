// The attributes have the Required, Computed, ForceNew and ConflictsWith of terraform-provider-aws 6.46.0.
package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

func size(d *schema.ResourceData, key string) *int {
	value := d.Get(key).(int)
	return &value
}

// launchTemplate gives both the id and the name, as AWS does. The tests know one template.
func launchTemplate(found record) []any {
	templates, _ := found.Props["launch_template"].([]any)
	for _, entry := range templates {
		template := entry.(map[string]any)
		template["id"], template["name"] = first(template["id"].(string), "lt-0a1"), first(template["name"].(string), "template")
	}
	return templates
}

func scalingConfig(live sizes) []any {
	return []any{map[string]any{"min_size": *live.Min, "max_size": *live.Max, "desired_size": *live.Desired}}
}

func backingGroupsSchema() *schema.Schema {
	return blocks(attributes{"autoscaling_groups": blocks(attributes{"name": text(computed)}, computed)}, computed)
}

func backingGroups(found record) []any {
	if found.GroupName == "" {
		return []any{}
	}
	return []any{map[string]any{"autoscaling_groups": []any{map[string]any{"name": found.GroupName}}}}
}

func nodeGroup() *schema.Resource {
	all := func(d *schema.ResourceData) *sizes {
		const block = "scaling_config.0."
		return &sizes{Min: size(d, block+"min_size"), Max: size(d, block+"max_size"), Desired: size(d, block+"desired_size")}
	}
	return resource(attributes{
		"cluster_name":           text(required, forceNew),
		"node_group_name":        text(optional, computed, forceNew, conflicts("node_group_name_prefix")),
		"node_group_name_prefix": text(optional, computed, forceNew, conflicts("node_group_name")),
		"node_role_arn":          text(required, forceNew),
		"subnet_ids":             texts(required, forceNew, asSet),
		"ami_type":               text(optional, computed, forceNew),
		"capacity_type":          text(optional, computed, forceNew),
		"disk_size":              number(optional, computed, forceNew),
		"instance_types":         texts(optional, computed, forceNew),
		"version":                text(optional, computed),
		"release_version":        text(optional, computed),
		"labels":                 textMap(optional),
		"tags":                   textMap(optional),
		"tags_all":               textMap(optional, computed),
		"update_config":          blocks(attributes{"max_unavailable": number(optional)}, optional, computed, single),
		"resources":              backingGroupsSchema(),
		"status":                 text(computed),
		"scaling_config": blocks(attributes{
			"min_size": number(required), "max_size": number(required), "desired_size": number(required),
		}, required, single),
		"launch_template": blocks(attributes{
			"id": text(optional, computed, forceNew), "name": text(optional, computed, forceNew), "version": text(required),
		}, optional, single),
		"remote_access": blocks(attributes{
			"ec2_ssh_key": text(optional, forceNew), "source_security_group_ids": texts(optional, forceNew, asSet),
		}, optional, forceNew, single),
	}, behaviour{
		name: "node_group_name",
		create: func(d *schema.ResourceData) request {
			return request{Service: "eks", Cluster: d.Get("cluster_name").(string), Sizes: all(d)}
		},
		update: func(d *schema.ResourceData) request {
			call := request{Upgrades: d.HasChanges("launch_template", "release_version", "version")}
			if d.HasChange("scaling_config") {
				call.Sizes = all(d)
			}
			return call
		},
		read: func(found record) map[string]any {
			return map[string]any{
				"scaling_config":  scalingConfig(found.Sizes),
				"resources":       backingGroups(found),
				"status":          found.Status,
				"launch_template": launchTemplate(found),
			}
		},
	})
}

func waits(d *schema.ResourceData) bool {
	timeout, _ := time.ParseDuration(first(d.Get("wait_for_capacity_timeout").(string), "10m"))
	return timeout > 0
}

func waitForCapacity(d *schema.ResourceData, written record) error {
	if !waits(d) || !d.HasChanges("min_size", "desired_capacity", "desired_capacity_type") {
		return nil
	}
	if wanted := max(*size(d, "min_size"), *size(d, "desired_capacity")); written.Capacity != wanted {
		return fmt.Errorf("want exactly %d healthy instance(s), have %d", wanted, written.Capacity)
	}
	if wanted := *size(d, "wait_for_elb_capacity"); wanted > 0 && written.Instances != wanted {
		return fmt.Errorf("want exactly %d healthy instance(s) in the load balancer, have %d", wanted, written.Instances)
	}
	return nil
}

func autoScalingGroup() *schema.Resource {
	group := resource(attributes{
		"name":                             text(optional, computed, forceNew, conflicts("name_prefix")),
		"name_prefix":                      text(optional, computed, forceNew, conflicts("name")),
		"min_size":                         number(required),
		"max_size":                         number(required),
		"desired_capacity":                 number(optional, computed),
		"desired_capacity_type":            text(optional),
		"default_cooldown":                 number(optional, computed),
		"health_check_grace_period":        number(optional),
		"force_delete":                     flag(optional),
		"force_delete_warm_pool":           flag(optional),
		"ignore_failed_scaling_activities": flag(optional),
		"protect_from_scale_in":            flag(optional),
		"metrics_granularity":              text(optional),
		"wait_for_capacity_timeout":        text(optional),
		"wait_for_elb_capacity":            number(optional),
		"vpc_zone_identifier":              texts(optional, computed, asSet),
		"tag": blocks(attributes{
			"key": text(required), "value": text(required), "propagate_at_launch": flag(required),
		}, optional, asSet),
		"launch_template": blocks(attributes{
			"id": text(optional, computed), "name": text(optional, computed), "version": text(optional, computed),
		}, optional, computed, single),
		"mixed_instances_policy": blocks(attributes{
			"launch_template": blocks(attributes{
				"launch_template_specification": blocks(attributes{"launch_template_id": text(optional)}, required, single),
				"override": blocks(attributes{
					"instance_type": text(optional), "weighted_capacity": text(optional),
				}, optional),
			}, required, single),
		}, optional, single),
		"initial_lifecycle_hook": blocks(attributes{
			"name": text(required, forceNew), "lifecycle_transition": text(required, forceNew),
		}, optional, forceNew, asSet),
		"instance_refresh": blocks(attributes{
			"strategy": text(required),
			"preferences": blocks(attributes{
				"min_healthy_percentage": number(optional), "max_healthy_percentage": number(optional), "skip_matching": flag(optional),
				"scale_in_protected_instances": text(optional), "standby_instances": text(optional),
			}, optional, single),
		}, optional, single),
	}, behaviour{
		name: "name",
		create: func(d *schema.ResourceData) request {
			sent := &sizes{Min: size(d, "min_size"), Max: size(d, "max_size"), Unit: d.Get("desired_capacity_type").(string)}
			if _, ok := d.GetOk("desired_capacity"); ok {
				sent.Desired = size(d, "desired_capacity")
			}
			return request{Service: "autoscaling", Sizes: sent, ReturnsAtOnce: !waits(d)}
		},
		update: func(d *schema.ResourceData) request {
			changed := func(key string) *int {
				if d.HasChange(key) {
					return size(d, key)
				}
				return nil
			}
			sent := sizes{Min: changed("min_size"), Max: changed("max_size"), Desired: changed("desired_capacity")}
			if d.HasChange("desired_capacity_type") {
				sent.Unit = d.Get("desired_capacity_type").(string)
			}
			if sent == (sizes{}) {
				return request{}
			}
			return request{Sizes: &sent}
		},
		wait: waitForCapacity,
		read: func(found record) map[string]any {
			live := found.Sizes
			return map[string]any{
				"min_size": *live.Min, "max_size": *live.Max, "desired_capacity": *live.Desired,
				"launch_template": launchTemplate(found),
			}
		},
	})
	// States that the real provider wrote have this version.
	group.SchemaVersion = 1
	return group
}

func getGroup() *schema.Resource {
	return &schema.Resource{
		Schema: attributes{
			"name": text(required), "region": text(optional, computed), "arn": text(computed),
			"min_size": number(computed), "max_size": number(computed), "desired_capacity": number(computed),
		},
		ReadContext: func(_ context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
			found, err := meta.(*client).call("describe", d, request{Name: d.Get("name").(string)})
			if err != nil {
				return diag.FromErr(err)
			}
			d.SetId(found.ID)
			live := found.Sizes
			return diag.FromErr(errors.Join(d.Set("arn", found.Arn),
				d.Set("min_size", *live.Min), d.Set("max_size", *live.Max), d.Set("desired_capacity", *live.Desired)))
		},
	}
}

// getInstances takes only a filter on the name of an Auto Scaling group.
func getInstances() *schema.Resource {
	return &schema.Resource{
		Schema: attributes{
			"filter": blocks(attributes{"name": text(required), "values": texts(required)}, optional),
			"region": text(optional, computed), "ids": texts(computed),
		},
		ReadContext: func(_ context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
			found, err := meta.(*client).call("describe", d, request{Name: d.Get("filter.0.values.0").(string)})
			if err != nil {
				return diag.FromErr(err)
			}
			d.SetId(found.ID)
			ids := make([]string, found.Instances)
			for index := range ids {
				ids[index] = fmt.Sprintf("i-%d", index)
			}
			return diag.FromErr(d.Set("ids", ids))
		},
	}
}

func getNodeGroup() *schema.Resource {
	return &schema.Resource{
		Schema: attributes{
			"cluster_name": text(required), "node_group_name": text(required), "region": text(optional, computed), "arn": text(computed),
			"scaling_config": blocks(attributes{
				"min_size": number(computed), "max_size": number(computed), "desired_size": number(computed),
			}, computed),
			"resources": backingGroupsSchema(), "status": text(computed),
		},
		ReadContext: func(_ context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
			body := request{Service: "eks", Cluster: d.Get("cluster_name").(string), Name: d.Get("node_group_name").(string)}
			found, err := meta.(*client).call("describe", d, body)
			if err != nil {
				return diag.FromErr(err)
			}
			d.SetId(found.ID)
			return diag.FromErr(errors.Join(d.Set("arn", found.Arn), d.Set("status", found.Status),
				d.Set("scaling_config", scalingConfig(found.Sizes)), d.Set("resources", backingGroups(found))))
		},
	}
}
