package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"

	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

func role() attributes {
	return attributes{
		"role_arn": text(optional), "session_name": text(optional), "external_id": text(optional),
		"source_identity": text(optional), "tags": textMap(optional), "transitive_tag_keys": texts(optional),
		"web_identity_token": text(optional), "web_identity_token_file": text(optional),
	}
}

var settings = attributes{
	"region": text(optional), "profile": text(optional),
	"access_key": text(optional), "secret_key": text(optional), "token": text(optional),
	"shared_config_files": texts(optional), "shared_credentials_files": texts(optional),
	"role_chain": blocks(role(), optional), "assume_role": blocks(role(), optional, single),
	"assume_role_with_web_identity": blocks(role(), optional, single),
	"allowed_account_ids":           texts(optional),
	"endpoints": blocks(attributes{
		"autoscaling": text(optional), "eks": text(optional), "sts": text(optional), "s3": text(optional),
	}, optional),
	"http_proxy": text(optional), "https_proxy": text(optional), "no_proxy": text(optional),
	"custom_ca_bundle": text(optional), "use_fips_endpoint": flag(optional),
	"skip_credentials_validation": flag(optional), "skip_region_validation": flag(optional),
	"skip_metadata_api_check": flag(optional), "skip_requesting_account_id": flag(optional),
	"default_tags": blocks(attributes{"tags": textMap(optional)}, optional, single),
	"ignore_tags":  blocks(attributes{"keys": texts(optional), "key_prefixes": texts(optional)}, optional, single),
}

// client calls the write side of the stand-in AWS.
type client struct {
	region  string
	allowed []string
	caller  func() (map[string]string, error)
}

func configure(_ context.Context, d *schema.ResourceData) (any, diag.Diagnostics) {
	return &client{
		region:  first(d.Get("region").(string), os.Getenv("AWS_REGION")),
		allowed: list(d, "allowed_account_ids"),
		caller:  sync.OnceValues(func() (map[string]string, error) { return identify(d) }),
	}, nil
}

// identify gives the last role that is assumed, or else the access key that AWS's Go SDK finds.
func identify(d *schema.ResourceData) (map[string]string, error) {
	lastOfChain := fmt.Sprintf("role_chain.%d.role_arn", max(d.Get("role_chain.#").(int)-1, 0))
	for _, source := range [][2]string{
		{"role", lastOfChain}, {"role", "assume_role.0.role_arn"},
		{"key", "access_key"}, {"role", "assume_role_with_web_identity.0.role_arn"},
	} {
		if value, ok := d.GetOk(source[1]); ok {
			return map[string]string{source[0]: value.(string)}, nil
		}
	}
	ctx := context.Background()
	loaded, err := config.LoadDefaultConfig(ctx,
		config.WithHTTPClient(awshttp.NewBuildableClient().WithTransportOptions(toStandIn)),
		config.WithSharedConfigProfile(d.Get("profile").(string)),
		config.WithSharedConfigFiles(list(d, "shared_config_files")),
		config.WithSharedCredentialsFiles(list(d, "shared_credentials_files")))
	if err != nil {
		return nil, err
	}
	keys, err := loaded.Credentials.Retrieve(ctx)
	return map[string]string{"key": keys.AccessKeyID}, err
}

// toStandIn connects every call to the stand-in AWS, without TLS. The SDK's credential chain ignores AWS_ENDPOINT_URL.
func toStandIn(transport *http.Transport) {
	dial := func(_ context.Context, network, _ string) (net.Conn, error) {
		return net.Dial(network, strings.TrimPrefix(os.Getenv("STAND_IN_AWS"), "http://"))
	}
	transport.DialContext, transport.DialTLSContext = dial, dial
}

type sizes struct {
	Min     *int   `json:"min,omitempty"`
	Max     *int   `json:"max,omitempty"`
	Desired *int   `json:"desired,omitempty"`
	Unit    string `json:"unit,omitempty"`
}

// request and record are those of tests/support/cloud-model.ts.
type request struct {
	Caller        map[string]string `json:"caller"`
	Region        string            `json:"region"`
	ID            string            `json:"id,omitempty"`
	Service       string            `json:"service,omitempty"`
	Owner         string            `json:"owner,omitempty"`
	Name          string            `json:"name,omitempty"`
	Cluster       string            `json:"cluster,omitempty"`
	Sizes         *sizes            `json:"sizes,omitempty"`
	Upgrades      bool              `json:"upgrades,omitempty"`
	ReturnsAtOnce bool              `json:"returnsAtOnce,omitempty"`
	Template      string            `json:"template,omitempty"`
	URL           string            `json:"url,omitempty"`
	Parameters    any               `json:"parameters,omitempty"`
	Props         map[string]any    `json:"props,omitempty"`
}

type record struct {
	ID, Arn, Account, Region, GroupName string
	// Status is a service's or a node group's. Failure is why a resource that was made does not work.
	Status, Failure string
	Sizes           sizes
	// Instances is how many instances or tasks a group has, and Capacity what their weights add up to.
	Instances, Capacity int
	Props, Stack        map[string]any
}

// call returns a record without an ID for a resource that does not exist.
func (c *client) call(action string, d *schema.ResourceData, body request) (reply record, err error) {
	if body.Caller, err = c.caller(); err != nil {
		return reply, err
	}
	body.ID, body.Region = d.Id(), first(d.Get("region").(string), c.region)
	encoded, _ := json.Marshal(body)
	response, err := http.Post(os.Getenv("STAND_IN_AWS")+"/provider/"+action, "application/json", bytes.NewReader(encoded))
	if err != nil {
		return reply, err
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		return reply, errors.New(string(answer))
	}
	if err = json.Unmarshal(answer, &reply); err == nil && len(c.allowed) > 0 && !slices.Contains(c.allowed, reply.Account) {
		err = fmt.Errorf("account %s is not allowed", reply.Account)
	}
	return reply, err
}

func list(d *schema.ResourceData, key string) (values []string) {
	for _, value := range d.Get(key).([]any) {
		values = append(values, strings.Replace(value.(string), "~", os.Getenv("HOME"), 1))
	}
	return values
}

func first(value, otherwise string) string {
	if value != "" {
		return value
	}
	return otherwise
}
