package main

import (
	"fmt"
	"net"

	"github.com/pulumi/pulumi/sdk/v3/go/common/util/rpcutil"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/types/known/emptypb"
)

// relay gives a program a monitor port of the host's own, as Pulumi's Node host does, and passes each call on.
func relay(monitor string) (address string, stop func(), err error) {
	engine, err := grpc.NewClient(monitor, grpc.WithTransportCredentials(insecure.NewCredentials()), rpcutil.GrpcChannelOptions())
	if err != nil {
		return "", nil, err
	}
	passOn := func(_ any, call grpc.ServerStream) error {
		method, _ := grpc.MethodFromServerStream(call)
		// An empty message keeps the fields that it does not know, so it can carry any other.
		var request, reply emptypb.Empty
		if err := call.RecvMsg(&request); err != nil {
			return err
		}
		var trailer metadata.MD
		err := engine.Invoke(call.Context(), method, &request, &reply, grpc.Trailer(&trailer))
		call.SetTrailer(trailer)
		if err != nil {
			return err
		}
		return call.SendMsg(&reply)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, err
	}
	server := grpc.NewServer(grpc.UnknownServiceHandler(passOn), grpc.MaxRecvMsgSize(400<<20))
	go func() { _ = server.Serve(listener) }()
	return fmt.Sprint(listener.Addr()), server.GracefulStop, nil
}
