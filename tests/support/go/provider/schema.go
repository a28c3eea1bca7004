package main

import "github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

type attributes = map[string]*schema.Schema

type trait func(*schema.Schema)

func required(s *schema.Schema) { s.Required = true }
func optional(s *schema.Schema) { s.Optional = true }
func computed(s *schema.Schema) { s.Computed = true }
func forceNew(s *schema.Schema) { s.ForceNew = true }
func single(s *schema.Schema)   { s.MaxItems = 1 }
func asSet(s *schema.Schema)    { s.Type = schema.TypeSet }

func conflicts(other string) trait {
	return func(s *schema.Schema) { s.ConflictsWith = []string{other} }
}

func attribute(kind schema.ValueType, element any, traits []trait) *schema.Schema {
	s := &schema.Schema{Type: kind, Elem: element}
	for _, apply := range traits {
		apply(s)
	}
	return s
}

func text(traits ...trait) *schema.Schema    { return attribute(schema.TypeString, nil, traits) }
func number(traits ...trait) *schema.Schema  { return attribute(schema.TypeInt, nil, traits) }
func flag(traits ...trait) *schema.Schema    { return attribute(schema.TypeBool, nil, traits) }
func texts(traits ...trait) *schema.Schema   { return attribute(schema.TypeList, text(), traits) }
func textMap(traits ...trait) *schema.Schema { return attribute(schema.TypeMap, text(), traits) }

func blocks(inner attributes, traits ...trait) *schema.Schema {
	return attribute(schema.TypeList, &schema.Resource{Schema: inner}, traits)
}
