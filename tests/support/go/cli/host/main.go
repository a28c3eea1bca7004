// A Node language host that does only what the tests need. A current CLI starts every policy pack through one, and
// Pulumi's own is not published as a Go module.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/pulumi/pulumi/sdk/v3"
	"github.com/pulumi/pulumi/sdk/v3/go/common/util/rpcutil"
	"github.com/pulumi/pulumi/sdk/v3/nodejs/npm"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/emptypb"
)

type host struct {
	rpc.UnimplementedLanguageRuntimeServer
}

func (host) GetPluginInfo(context.Context, *emptypb.Empty) (*rpc.PluginInfo, error) {
	return &rpc.PluginInfo{Version: "1.0.0"}, nil
}

func (host) RunPlugin(request *rpc.RunPluginRequest, stream rpc.LanguageRuntime_RunPluginServer) error {
	closer, stdout, stderr, err := rpcutil.MakeRunPluginStreams(stream, false)
	if err != nil {
		return err
	}
	defer closer.Close()

	ctx := stream.Context()
	proxy, packOutput, err := sdk.NewPolicyProxy(ctx, stdout)
	if err != nil {
		return err
	}
	stack, err := proxy.AwaitConfiguration(ctx)
	if err != nil {
		return err
	}

	folder := request.Info.ProgramDirectory
	pack := node(ctx, folder, "run-policy-pack", append(request.Args, folder), packOutput, stderr)
	pack.Env = append(os.Environ(), request.Env...)
	// `policy analyze` and `policy publish` name no stack.
	if stack != nil {
		pack.Env = append(pack.Env,
			"PULUMI_NODEJS_ORGANIZATION="+stack.Organization,
			"PULUMI_NODEJS_PROJECT="+stack.Project,
			"PULUMI_NODEJS_STACK="+stack.Stack,
			fmt.Sprint("PULUMI_NODEJS_DRY_RUN=", stack.DryRun),
			configOf(stack.Config))
	}
	if err := pack.Start(); err != nil {
		proxy.Abort(err)
		return err
	}
	return proxy.Attach(ctx, pack)
}

// InstallDependencies hands the runtime's options to the SDK's own installer.
func (host) InstallDependencies(request *rpc.InstallDependenciesRequest, stream rpc.LanguageRuntime_InstallDependenciesServer) error {
	closer, stdout, stderr, err := rpcutil.MakeInstallDependenciesStreams(stream, request.IsTerminal)
	if err != nil {
		return err
	}
	defer closer.Close()
	options := request.Info.Options.GetFields()
	manager := npm.PackageManagerType(options["packagemanager"].GetStringValue())
	_, err = npm.Install(stream.Context(), manager, request.Info.ProgramDirectory, options["production"].GetBoolValue(), stdout, stderr)
	return err
}

func (host) GetRequiredPlugins(context.Context, *rpc.GetRequiredPluginsRequest) (*rpc.GetRequiredPluginsResponse, error) {
	return &rpc.GetRequiredPluginsResponse{}, nil
}

// Run starts the program of a project folder, as the SDK's own `run` command.
func (host) Run(ctx context.Context, request *rpc.RunRequest) (*rpc.RunResponse, error) {
	monitor, stop, err := relay(request.MonitorAddress)
	if err != nil {
		return nil, err
	}
	defer stop()

	folder := request.Info.ProgramDirectory
	program := node(ctx, folder, "run", []string{
		"--monitor", monitor, "--engine", os.Args[len(os.Args)-1], "--pwd", folder,
		"--organization", request.Organization, "--project", request.Project, "--stack", request.Stack,
		fmt.Sprint("--dry-run=", request.DryRun), ".",
	}, os.Stdout, os.Stderr)
	secretKeys, _ := json.Marshal(append([]string{}, request.ConfigSecretKeys...))
	program.Env = append(os.Environ(), configOf(request.Config), "PULUMI_CONFIG_SECRET_KEYS="+string(secretKeys))
	if err := program.Run(); err != nil {
		return &rpc.RunResponse{Error: err.Error()}, nil
	}
	return &rpc.RunResponse{}, nil
}

func configOf(config map[string]string) string {
	if len(config) == 0 {
		return "PULUMI_CONFIG={}"
	}
	encoded, _ := json.Marshal(config)
	return "PULUMI_CONFIG=" + string(encoded)
}

// node prepares one of the SDK's commands, from the nearest node_modules at or above the folder.
func node(ctx context.Context, folder, name string, args []string, stdout, stderr io.Writer) *exec.Cmd {
	var script string
	for above := folder; ; above = filepath.Dir(above) {
		script = filepath.Join(above, "node_modules/@pulumi/pulumi/cmd", name)
		if _, err := os.Stat(script); err == nil || above == filepath.Dir(above) {
			break
		}
	}
	command := exec.CommandContext(ctx, "node", append([]string{script}, args...)...)
	command.Dir, command.Stdout, command.Stderr = folder, stdout, stderr
	return command
}

func main() {
	server, err := rpcutil.ServeWithOptions(rpcutil.ServeOptions{
		Init: func(server *grpc.Server) error {
			rpc.RegisterLanguageRuntimeServer(server, host{})
			return nil
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(server.Port)
	<-server.Done
}
