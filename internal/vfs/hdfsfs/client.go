package hdfsfs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/colinmarc/hdfs/v2"
	"github.com/colinmarc/hdfs/v2/hadoopconf"
	krb "github.com/jcmturner/gokrb5/v8/client"
	krbconfig "github.com/jcmturner/gokrb5/v8/config"
	"github.com/jcmturner/gokrb5/v8/credentials"

	"github.com/howdah-mr/howdah/internal/conf"
)

// patience is how long a name node or data node may take to answer.
const patience = time.Minute

// dial sets a deadline for the handshake, which the client does not.
func dial(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := (&net.Dialer{Timeout: patience / 3}).DialContext(ctx, network, address)
	if err == nil {
		_ = conn.SetDeadline(time.Now().Add(patience)) // a broken connection fails the handshake too
	}
	return conn, err
}

func (o Options) connect() (_ *hdfs.Client, err error) {
	options := hdfs.ClientOptionsFromConf(hadoopconf.HadoopConf{
		conf.NameNodePrincipal.Name(): o.principal, conf.HDFSDataProtection.Name(): o.protection, conf.HDFSEncryptsData.Name(): strconv.FormatBool(o.encrypt),
	})
	options.Addresses, options.UseDatanodeHostname = strings.Split(o.addresses, ","), o.byName
	options.NamenodeDialFunc, options.DatanodeDialFunc, options.NamenodeReadTimeout, options.NamenodeWriteTimeout = dial, dial, patience, patience
	// A delegation token is of no use: the client's handshake has a step that the name node's lacks.
	if !o.kerberos {
		options.User = o.user
	} else if options.KerberosClient, err = kerberosClient(); err != nil {
		// Not wrapped: a missing credential is not a missing path.
		return nil, errors.New("HDFS uses Kerberos, and there is no usable ticket; run kinit: " + err.Error())
	}
	return newClient(options)
}

var newClient = hdfs.NewClient // tests replace it

func kerberosClient() (*krb.Client, error) {
	config, err := krbconfig.Load(cmp.Or(os.Getenv("KRB5_CONFIG"), "/etc/krb5.conf"))
	if err != nil && !errors.As(err, new(krbconfig.UnsupportedDirective)) {
		return nil, err
	}
	name := strings.TrimPrefix(cmp.Or(os.Getenv("KRB5CCNAME"), "/tmp/krb5cc_"+strconv.Itoa(os.Getuid())), "FILE:")
	if kind, _, found := strings.Cut(name, ":"); found && !strings.Contains(kind, "/") {
		return nil, fmt.Errorf("KRB5CCNAME names a %s cache, and only a FILE can be read", kind)
	}
	cache, err := credentials.LoadCCache(name)
	if err != nil {
		return nil, err
	}
	return krb.NewFromCCache(cache, config)
}

// client also says whether the name node is worth waiting for: it has answered before, or has a standby.
func (f *FS) client() (_ *hdfs.Client, worthWaiting bool, err error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.connected == nil {
		f.connected, err = f.connect()
	}
	return f.connected, f.connected != nil || f.ids != "" && !refusesCredentials(err), err
}

// call makes a request about name, and makes it again while the name nodes fail over.
func (f *FS) call(op, name string, request func(*hdfs.Client) error) error {
	for try := 0; ; try++ {
		client, worthWaiting, err := f.client()
		if err == nil {
			if err = request(client); errors.Is(err, hdfs.ErrErasureCoded) {
				err = erasureCodedError{policyAt(client, name)}
			}
		}
		if !worthWaiting || try == f.failovers || !isPassing(err) {
			return f.fail(op, name, err)
		}
		time.Sleep(min(100*time.Millisecond<<min(try, 10), 10*time.Second))
	}
}
