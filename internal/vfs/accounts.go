package vfs

import (
	"os/user"
	"strconv"
	"sync"
)

// accounts translates between the names and numbers of users, or of groups.
type accounts struct {
	nameOf, idOf func(string) (string, error)
	names        sync.Map // by number, since each look-up reads the whole list
}

var users = accounts{
	nameOf: field(user.LookupId, func(u *user.User) string { return u.Username }),
	idOf:   field(user.Lookup, func(u *user.User) string { return u.Uid }),
}

var groups = accounts{
	nameOf: field(user.LookupGroupId, func(g *user.Group) string { return g.Name }),
	idOf:   field(user.LookupGroup, func(g *user.Group) string { return g.Gid }),
}

func field[T any](lookup func(string) (*T, error), pick func(*T) string) func(string) (string, error) {
	return func(key string) (string, error) {
		found, err := lookup(key)
		if err != nil {
			return "", err
		}
		return pick(found), nil
	}
}

// name returns the number itself for an account that is not listed.
func (a *accounts) name(id uint32) string {
	if name, known := a.names.Load(id); known {
		return name.(string)
	}
	number := strconv.FormatUint(uint64(id), 10)
	name, err := a.nameOf(number)
	if err != nil {
		name = number
	}
	a.names.Store(id, name)
	return name
}

// id returns -1, which chown(2) ignores, for an empty name.
func (a *accounts) id(name string) (int, error) {
	if name == "" {
		return -1, nil
	}
	number, err := a.idOf(name)
	if err == nil {
		return strconv.Atoi(number)
	}
	if id, parseErr := strconv.ParseUint(name, 10, 32); parseErr == nil {
		return int(id), nil
	}
	return 0, err
}
