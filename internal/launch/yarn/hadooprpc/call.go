// Package hadooprpc calls Hadoop's daemons by version 9 of their RPC, with a token and no encryption.
package hadooprpc

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"time"

	"google.golang.org/protobuf/encoding/protowire"
)

const (
	greeting                = "hrpc\x09\x00\xdf" // the version, the service class, and SASL
	saslCall, contextCall   = -33, -3
	largestAnswer, patience = 128 << 20, 30 * time.Second
)

// RemoteError is an exception that a daemon threw.
type RemoteError struct{ Class, Text string }

func (e *RemoteError) Error() string { return e.Class + ": " + e.Text }

type connection struct {
	net.Conn
	clientID [16]byte
}

// Call makes one call on a connection of its own, so that it always shows the newest token.
func Call(ctx context.Context, address string, token Token, protocol, method string, request Message) (Message, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	defer func() { _ = conn.Close() }()
	defer context.AfterFunc(ctx, func() { _ = conn.SetDeadline(time.Now()) })()
	c := &connection{Conn: conn}
	_, _ = rand.Read(c.clientID[:]) // which never fails
	if _, err := io.WriteString(c, greeting); err != nil {
		return nil, err
	}
	if err := c.authenticate(token); err != nil {
		return nil, err
	}
	if err := c.send(contextCall, Message{}.WithText(3, protocol)); err != nil {
		return nil, err
	}
	return c.exchange(0, Message{}.WithText(1, method).WithText(2, protocol).WithInt(3, 1), request)
}

func (c *connection) send(call int64, parts ...Message) error {
	const protobufKind, finalPacket = 2, 0
	header := Message{}.WithInt(1, protobufKind).WithInt(2, finalPacket).WithInt(3, int64(protowire.EncodeZigZag(call))).WithBytes(4, c.clientID[:])
	frame := protowire.AppendBytes(make([]byte, 4), header)
	for _, part := range parts {
		frame = protowire.AppendBytes(frame, part)
	}
	binary.BigEndian.PutUint32(frame, uint32(len(frame)-4))
	_, err := c.Write(frame)
	return err
}

var errNotRPC = errors.New("the answer is not Hadoop RPC")

func (c *connection) exchange(call int64, parts ...Message) (Message, error) {
	if err := c.send(call, parts...); err != nil {
		return nil, err
	}
	var size uint32
	if err := binary.Read(c, binary.BigEndian, &size); err != nil {
		return nil, fmt.Errorf("no answer from %v: %w", c.RemoteAddr(), err)
	} else if size > largestAnswer {
		return nil, errNotRPC
	}
	frame := make([]byte, size)
	if _, err := io.ReadFull(c, frame); err != nil {
		return nil, err
	}
	first, used := protowire.ConsumeBytes(frame)
	if used < 0 {
		return nil, errNotRPC
	}
	if header := Message(first); header.Int(2) != 0 {
		return nil, &RemoteError{header.Text(4), header.Text(5)}
	}
	answer, used := protowire.ConsumeBytes(frame[used:])
	if used < 0 {
		return nil, errNotRPC
	}
	return answer, nil
}
