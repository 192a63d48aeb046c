package protocol

import "github.com/howdah-mr/howdah/internal/auth"

// QueueQuery asks about the queues, as User if that is not empty.
type QueueQuery struct {
	User string
}

// Queues answers QueueQuery.
type Queues struct {
	User   string
	Queues []Queue
}

// Queue is how a queue stands, and what a user may do in it.
type Queue struct {
	Name                     string
	Stopped                  bool
	Unfinished               int
	MaySubmit, MayAdminister bool
}

// Topic is a part of its settings that a JobTracker can read again.
type Topic string

// The topics.
const (
	Nodes      Topic = "nodes"
	QueueRules Topic = "queues"
	Labels     Topic = "labels"
	Groups     Topic = "groups"
	Proxies    Topic = "proxies"
)

// Reread asks for a topic to be read again.
type Reread struct{ Topic Topic }

// Listing puts a host on the blacklist, or takes it off. A TaskTracker's name stands for its host.
type Listing struct {
	Host   string
	Listed bool
}

// TokenOwner names a user or, to RevokeTokens, the id of one token instead.
type TokenOwner struct{ User, ID string }

// Issued is the text of a new credential.
type Issued struct{ Credential []byte }

// The procedures of queues and of administration.
var (
	GetQueues  = Procedure[QueueQuery, Queues]{"GetQueues"}
	Refresh    = Procedure[Reread, Empty]{"Refresh"}
	Blacklist  = Procedure[Listing, Listing]{"Blacklist"}
	IssueToken = Procedure[TokenOwner, Issued]{"IssueToken"}
	ListTokens = Procedure[Empty, []auth.Token]{"ListTokens"}
	// RevokeTokens answers with their number.
	RevokeTokens = Procedure[TokenOwner, int]{"RevokeTokens"}
)
