package main

import (
	"context"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/id"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
)

// behaviour is what is particular to one resource type.
type behaviour struct {
	// name is the attribute that names the resource. Its prefix is in name + "_prefix".
	name string
	// create and update give the call that is sent. read stores what AWS answers.
	create, update func(*schema.ResourceData) request
	read           func(record) map[string]any
	// wait is what the provider waits for after an update. The real one gives up only after its timeout.
	wait func(*schema.ResourceData, record) error
}

func resource(own attributes, b behaviour) *schema.Resource {
	own["arn"], own["region"] = text(computed), text(optional, computed, forceNew)

	read := func(_ context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
		found, err := meta.(*client).call("read", d, request{})
		if err != nil {
			return diag.FromErr(err)
		}
		d.SetId(found.ID)
		if found.ID == "" {
			return nil
		}
		for _, values := range []map[string]any{found.Props, b.read(found), {"arn": found.Arn, "region": found.Region}} {
			for key, value := range values {
				if err := d.Set(key, value); err != nil {
					return diag.FromErr(err)
				}
			}
		}
		return nil
	}
	write := func(action string, call func(*schema.ResourceData) request) func(context.Context, *schema.ResourceData, any) diag.Diagnostics {
		return func(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
			if b.name != "" && d.Get(b.name) == "" {
				prefix, _ := d.Get(b.name + "_prefix").(string)
				_ = d.Set(b.name, id.PrefixedUniqueId(prefix))
			}
			body := call(d)
			body.Name, _ = d.Get(first(b.name, "arn")).(string)
			body.Owner, body.Props = tfbridge.GetUrn(ctx).Name(), map[string]any{}
			for key := range own {
				body.Props[key] = withoutSets(d.Get(key))
			}
			written, err := meta.(*client).call(action, d, body)
			if err != nil {
				// Without this, the SDK would store the sizes that AWS refused.
				d.Partial(true)
				return diag.FromErr(err)
			}
			d.SetId(written.ID)
			if written.Failure != "" {
				// The real provider's wait fails before its first read.
				return diag.Errorf("%s", written.Failure)
			}
			if action == "update" && b.wait != nil {
				if err := b.wait(d, written); err != nil {
					return diag.FromErr(err)
				}
			}
			return read(ctx, d, meta)
		}
	}
	return &schema.Resource{
		Schema:        own,
		Importer:      &schema.ResourceImporter{StateContext: schema.ImportStatePassthroughContext},
		CreateContext: write("create", b.create),
		UpdateContext: write("update", b.update),
		ReadContext:   read,
		DeleteContext: func(_ context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
			_, err := meta.(*client).call("delete", d, request{})
			return diag.FromErr(err)
		},
	}
}

func withoutSets(value any) any {
	switch value := value.(type) {
	case *schema.Set:
		return withoutSets(value.List())
	case []any:
		for i, item := range value {
			value[i] = withoutSets(item)
		}
	case map[string]any:
		for key, item := range value {
			value[key] = withoutSets(item)
		}
	}
	return value
}

// plain is a resource that holds no group.
func plain(own attributes) *schema.Resource {
	own["tags"] = textMap(optional)
	nothing := func(*schema.ResourceData) request { return request{} }
	return resource(own, behaviour{create: nothing, update: nothing, read: func(record) map[string]any { return nil }})
}

func iamRole() *schema.Resource {
	call := func(*schema.ResourceData) request { return request{Service: "iam"} }
	return resource(attributes{
		"name": text(optional, computed, forceNew), "path": text(optional, forceNew), "tags": textMap(optional),
	}, behaviour{name: "name", create: call, update: call, read: func(record) map[string]any { return nil }})
}

// bucket has its name in an attribute that is not called name.
func bucket() *schema.Resource {
	nothing := func(*schema.ResourceData) request { return request{} }
	return resource(attributes{
		"bucket": text(optional, computed, forceNew), "object_lock_enabled": flag(optional, forceNew), "tags": textMap(optional),
	}, behaviour{name: "bucket", create: nothing, update: nothing, read: func(record) map[string]any { return nil }})
}
