package main

import (
	"context"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/customdiff"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/structure"
)

// normal is the stored form of a template: JSON is compacted and sorted, and YAML stays as it is.
func normal(template any) string {
	if compact, err := structure.NormalizeJsonString(template); err == nil {
		return compact
	}
	return template.(string)
}

func cloudFormationStack() *schema.Resource {
	call := func(d *schema.ResourceData) request {
		return request{
			Service:    "cloudformation",
			Template:   d.Get("template_body").(string),
			URL:        d.Get("template_url").(string),
			Parameters: d.Get("parameters"),
		}
	}
	read := func(found record) map[string]any {
		if found.Stack == nil {
			return nil
		}
		return map[string]any{
			"template_body": normal(found.Stack["template"]), "parameters": found.Stack["parameters"], "outputs": found.Stack["outputs"],
		}
	}
	stack := resource(attributes{
		"name":          text(required, forceNew),
		"template_body": text(optional, computed, func(s *schema.Schema) { s.StateFunc = normal }),
		"template_url":  text(optional),
		"parameters":    textMap(optional, computed),
		"outputs":       textMap(computed),
		"tags":          textMap(optional),
		"tags_all":      textMap(optional, computed),
	}, behaviour{name: "name", create: call, update: call, read: read})
	stack.CustomizeDiff = customdiff.ComputedIf("outputs", func(_ context.Context, d *schema.ResourceDiff, _ any) bool {
		old, next := d.GetChange("template_body")
		return d.Id() != "" && (normal(old) != normal(next) || d.HasChanges("template_url", "parameters", "tags"))
	})
	return stack
}
