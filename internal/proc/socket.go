package proc

import (
	"cmp"
	"errors"
	"net"
	"os"
	"syscall"
	"time"
)

// SocketPair returns this process's end of a pair of sockets, and one to give to a child.
func SocketPair(kind int) (ours *net.UnixConn, theirs *os.File, err error) {
	syscall.ForkLock.RLock() // not every system can set close-on-exec at once
	fds, err := syscall.Socketpair(syscall.AF_UNIX, kind, 0)
	if err == nil {
		syscall.CloseOnExec(fds[0])
		syscall.CloseOnExec(fds[1])
	}
	if syscall.ForkLock.RUnlock(); err != nil {
		return nil, nil, os.NewSyscallError("socketpair", err)
	}
	theirs = os.NewFile(uintptr(fds[1]), "socket")
	conn, err := AdoptSocket(fds[0])
	if err != nil {
		return nil, nil, errors.Join(err, theirs.Close())
	}
	return conn.(*net.UnixConn), theirs, nil
}

// AdoptSocket makes a connection of a descriptor, which it closes.
func AdoptSocket(fd int) (net.Conn, error) {
	file := os.NewFile(uintptr(fd), "socket")
	defer func() { _ = file.Close() }()
	return net.FileConn(file)
}

// SendConn gives another process a copy of a connection.
func SendConn(over *net.UnixConn, conn syscall.Conn, patience time.Duration) error {
	raw, err := conn.SyscallConn()
	if err != nil {
		return err
	}
	ours, err := over.SyscallConn() // WriteMsgUnix refuses a datagram socket that is already connected
	if err := cmp.Or(err, over.SetWriteDeadline(time.Now().Add(patience))); err != nil {
		return err
	}
	var waitErr, sendErr error
	err = raw.Control(func(fd uintptr) {
		waitErr = ours.Write(func(over uintptr) bool {
			sendErr = syscall.Sendmsg(int(over), []byte{0}, syscall.UnixRights(int(fd)), nil, 0)
			return !errors.Is(sendErr, syscall.EAGAIN)
		})
	})
	return cmp.Or(err, waitErr, sendErr)
}

// ReceiveConn waits for what SendConn sends. It returns nil if that could not be taken.
func ReceiveConn(over *net.UnixConn) (net.Conn, error) {
	control := make([]byte, syscall.CmsgSpace(4))
	_, length, _, _, err := over.ReadMsgUnix(make([]byte, 1), control)
	if err != nil {
		return nil, err
	}
	if messages, _ := syscall.ParseSocketControlMessage(control[:length]); len(messages) == 1 {
		if fds, _ := syscall.ParseUnixRights(&messages[0]); len(fds) == 1 {
			conn, _ := AdoptSocket(fds[0])
			return conn, nil
		}
	}
	return nil, nil
}
