package auth

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/howdah-mr/howdah/internal/conf"
)

// groupsLifetime is how long a user's groups are remembered.
const groupsLifetime = time.Minute

// Lookups are how a Policy learns of the world. A nil one asks the system.
type Lookups struct {
	Groups    func(user string) ([]string, error)
	Addresses func(ctx context.Context, network, host string) ([]netip.Addr, error)
}

// A Policy says what an identity may do. Its checks return nil, or a refusal to
// show the caller. It is safe for concurrent use. A check may wait some seconds
// for a look-up, so make it under no lock.
type Policy struct {
	creator string
	lookups Lookups
	rules   atomic.Pointer[rules]
	proxies atomic.Pointer[map[string]proxy] // by user
	groups  sync.Map                         // of membership, by user
}

// rules are one reading of the access lists.
type rules struct {
	enabled        bool
	administrators acl
	submitters     map[string]acl // by queue
	queueAdmins    map[string]acl // by queue
}

type membership struct {
	groups []string
	asOf   time.Time
}

// NewPolicy reads the settings and mapred-queue-acls.xml. The cluster's creator
// is always an administrator.
func NewPolicy(s *conf.Settings, creator string, lookups Lookups) (*Policy, error) {
	if lookups.Groups == nil {
		lookups.Groups = systemGroups
	}
	if lookups.Addresses == nil {
		lookups.Addresses = net.DefaultResolver.LookupNetIP
	}
	p := &Policy{creator: creator, lookups: lookups}
	if err := errors.Join(p.ReloadACLs(s), p.ReloadProxies(s)); err != nil {
		return nil, err
	}
	return p, nil
}

// ReloadACLs takes the access lists of these settings, and reads
// mapred-queue-acls.xml again. After an error, nothing has changed.
func (p *Policy) ReloadACLs(s *conf.Settings) error {
	s, err := s.WithQueueACLs()
	if err != nil {
		return err
	}
	if err := conf.ACLsEnabled.Check(s); err != nil {
		return err
	}
	p.rules.Store(&rules{
		enabled:        conf.ACLsEnabled.Get(s),
		administrators: parseACL(conf.Administrators.Get(s)).with(acl{users: []string{p.creator}}),
		submitters:     readQueueACLs(s, conf.QueueSubmitACL),
		queueAdmins:    readQueueACLs(s, conf.QueueAdministerACL),
	})
	return nil
}

// ReloadProxies takes the proxy users of these settings. After an error, nothing has changed.
func (p *Policy) ReloadProxies(s *conf.Settings) error {
	proxies, err := readProxies(s)
	if err == nil {
		p.proxies.Store(&proxies)
	}
	return err
}

// ForgetGroups has everyone's groups looked up again.
func (p *Policy) ForgetGroups() { p.groups.Clear() }

func readQueueACLs(s *conf.Settings, family conf.Family[string]) map[string]acl {
	acls := map[string]acl{}
	for _, queue := range family.Members(s) {
		acls[queue] = parseACL(family.For(queue).Get(s))
	}
	return acls
}

// MayAdminister checks a change to the cluster.
func (p *Policy) MayAdminister(who Identity) error {
	return p.check(p.rules.Load(), who, acl{}, "is not an administrator: that is open to the cluster's creator and those in "+conf.Administrators.Name())
}

// AdministersJobs reports whether the identity may view and change every job in a queue.
func (p *Policy) AdministersJobs(who Identity, queue string) bool {
	return p.MayModify(who, "", queue, "") == nil
}

// MaySubmit checks a submission to a queue, but not that the queue exists or runs.
func (p *Policy) MaySubmit(who Identity, queue string) error {
	r := p.rules.Load()
	allowed := acl{users: []string{everyone}}
	if r.enabled {
		allowed = r.submitters[queue]
	}
	return p.check(r, who, allowed, fmt.Sprintf("cannot perform operation SUBMIT_JOB on queue %s: it is open to administrators and those in %s",
		queue, conf.QueueSubmitACL.For(queue).Name()))
}

// MayView checks a look at a job, whose [conf.JobViewACL] is jobACL.
func (p *Policy) MayView(who Identity, owner, queue, jobACL string) error {
	return p.checkJob(who, owner, queue, jobACL, "VIEW_JOB", conf.JobViewACL)
}

// MayModify checks a change to a job, whose [conf.JobModifyACL] is jobACL.
func (p *Policy) MayModify(who Identity, owner, queue, jobACL string) error {
	return p.checkJob(who, owner, queue, jobACL, "MODIFY_JOB", conf.JobModifyACL)
}

func (p *Policy) checkJob(who Identity, owner, queue, jobACL, operation string, property conf.Property[string]) error {
	if who.User == owner && owner != "" {
		return nil
	}
	r := p.rules.Load()
	refusal := "cannot perform operation " + operation + " on this job: it is open to its owner and administrators"
	var allowed acl
	if r.enabled {
		allowed = r.queueAdmins[queue].with(parseACL(jobACL))
		refusal += fmt.Sprintf(", and to those in %s or %s", property.Name(), conf.QueueAdministerACL.For(queue).Name())
	}
	return p.check(r, who, allowed, refusal)
}

func (p *Policy) check(r *rules, who Identity, allowed acl, refusal string) error {
	admitted, err := p.admits(allowed.with(r.administrators), who.User)
	if admitted {
		return nil
	}
	return refusalf(err, "User %s %s", who.User, refusal)
}

// refusalf words a refusal, with the failed look-up that may be its cause.
func refusalf(lookupErr error, format string, args ...any) error {
	if lookupErr != nil {
		return fmt.Errorf(format+" (%w)", append(args, lookupErr)...)
	}
	return fmt.Errorf(format, args...)
}

func (p *Policy) admits(list acl, user string) (bool, error) { return list.admits(user, p.GroupsOf) }

// GroupsOf returns a user's groups, the primary one first.
func (p *Policy) GroupsOf(user string) ([]string, error) {
	if known, ok := p.groups.Load(user); ok && time.Since(known.(membership).asOf) < groupsLifetime {
		return known.(membership).groups, nil
	}
	groups, err := p.lookups.Groups(user)
	if err != nil {
		return nil, fmt.Errorf("cannot find the groups of %s: %w", user, err)
	}
	p.groups.Store(user, membership{groups, time.Now()})
	return groups, nil
}
