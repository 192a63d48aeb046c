package hdfsfs

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/howdah-mr/howdah/internal/conf"
)

// Options say how to reach one HDFS, and how to write to it.
type Options struct {
	Authority string

	// These are lists, joined by commas. Only a nameservice with several name nodes has ids.
	ids, addresses, protection string
	user, principal            string
	kerberos, encrypt, byName  bool
	replication, failovers     int
	blockSize                  int64
	umask                      fs.FileMode
}

const defaultPort = "8020"

// Configure finds the name nodes of authority, which is HOST, HOST:PORT or a nameservice.
func Configure(_, authority string, s *conf.Settings) (Options, error) {
	err := errors.Join(conf.HDFSReplication.Check(s), conf.HDFSBlockSize.Check(s), conf.HDFSFailovers.Check(s), conf.Umask.Check(s),
		conf.HadoopAuthentication.Check(s), conf.HDFSEncryptsData.Check(s), conf.HDFSDataNodesByName.Check(s))
	if err != nil {
		return Options{}, err
	}
	o := Options{
		Authority: authority, user: cmp.Or(conf.HDFSUser.Get(s), os.Getenv("HADOOP_USER_NAME"), conf.UserName()),
		kerberos: conf.HadoopAuthentication.Get(s) == "kerberos", principal: strings.TrimSpace(conf.NameNodePrincipal.Get(s)),
		protection: strings.Join(conf.HDFSDataProtection.Get(s), ","), encrypt: conf.HDFSEncryptsData.Get(s), byName: conf.HDFSDataNodesByName.Get(s),
		replication: conf.HDFSReplication.Get(s), blockSize: conf.HDFSBlockSize.Get(s), failovers: conf.HDFSFailovers.Get(s), umask: s.UmaskBits(),
	}
	for _, level := range conf.HDFSDataProtection.Get(s) { // the client would take any other word for none
		if !slices.Contains([]string{"authentication", "integrity", "privacy"}, strings.ToLower(level)) {
			return o, conf.HDFSDataProtection.Invalid(s, "want authentication, integrity or privacy")
		}
	}
	if o.kerberos && o.principal == "" {
		return o, conf.HadoopAuthentication.Invalid(s, "that needs "+conf.NameNodePrincipal.Name())
	}
	ids := conf.NameNodes.For(authority).Get(s)
	addresses := []string{cmp.Or(conf.NameNodeAddress.For(authority).Get(s), authority)}
	if len(ids) > 0 {
		addresses = nil
	}
	for _, id := range ids {
		property := conf.NameNodeAddress.For(authority + "." + id)
		if property.Get(s) == "" {
			return o, fmt.Errorf("the nameservice %s has the name node %s, but %s is not set", authority, id, property.Name())
		}
		addresses = append(addresses, property.Get(s))
	}
	for i, address := range addresses {
		host, port, err := net.SplitHostPort(strings.TrimSpace(address))
		if err != nil {
			host, port = strings.Trim(address, "[] \t\r\n"), defaultPort
		}
		if _, err := strconv.ParseUint(port, 10, 16); err != nil || host == "" || strings.ContainsAny(host, "@/, ") {
			return o, errors.New("an hdfs: path needs a name node, as HOST, HOST:PORT or a nameservice of hdfs-site.xml")
		}
		addresses[i] = net.JoinHostPort(host, port)
	}
	o.ids, o.addresses = strings.Join(ids, ","), strings.Join(addresses, ",")
	return o, nil
}

// Identity implements [vfs.Remote].
func (f *FS) Identity() string {
	return "hdfs " + strings.Join(slices.Sorted(strings.SplitSeq(f.addresses, ",")), ",")
}

// Settings implements [vfs.Remote].
func (f *FS) Settings() (settings []conf.Written) {
	add := func(name string, value any) {
		if text := fmt.Sprint(value); text != "" {
			settings = append(settings, conf.Written{Name: name, Value: text, Origin: "the client"})
		}
	}
	if addresses := strings.Split(f.addresses, ","); f.ids != "" {
		add(conf.NameNodes.For(f.Authority).Name(), f.ids)
		for i, id := range strings.Split(f.ids, ",") {
			add(conf.NameNodeAddress.For(f.Authority+"."+id).Name(), addresses[i])
		}
	} else if f.addresses != f.Authority {
		add(conf.NameNodeAddress.For(f.Authority).Name(), f.addresses)
	}
	if f.kerberos {
		add(conf.HadoopAuthentication.Name(), "kerberos")
	}
	add(conf.HDFSUser.Name(), f.user)
	add(conf.NameNodePrincipal.Name(), f.principal)
	add(conf.HDFSDataProtection.Name(), f.protection)
	add(conf.HDFSEncryptsData.Name(), f.encrypt)
	add(conf.HDFSDataNodesByName.Name(), f.byName)
	add(conf.HDFSReplication.Name(), f.replication)
	add(conf.HDFSBlockSize.Name(), f.blockSize)
	add(conf.HDFSFailovers.Name(), f.failovers)
	add(conf.Umask.Name(), fmt.Sprintf("%03o", uint32(f.umask)))
	return settings
}
