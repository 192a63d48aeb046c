package auth

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log/slog"
)

// A JobKey is the secret that the two ends of a job's shuffle share. It prints
// as a placeholder, but encoders such as JSON write it out.
type JobKey [ed25519.SeedSize]byte

const hiddenJobKey = "<job key>"

// NewJobKey returns a random key.
func NewJobKey() JobKey {
	var key JobKey
	_, _ = rand.Read(key[:]) // never fails
	return key
}

// TLS returns a configuration, for client and server alike, that admits only a
// peer with the same key. Derive it once for a job, not for each connection.
func (k JobKey) TLS() (*tls.Config, error) {
	if k == (JobKey{}) {
		return nil, errors.New("the job has no key")
	}
	key := ed25519.NewKeyFromSeed(k[:])
	fingerprint := sha256.Sum256(key.Public().(ed25519.PublicKey))
	name := fmt.Sprintf("job-%x.%s", fingerprint[:16], ServerName)
	certificate, err := selfSign(name, key)
	if err != nil {
		return nil, err
	}
	config := trusting(certificate, name)
	config.Certificates = keyPair(certificate, key)
	config.ClientAuth, config.ClientCAs = tls.RequireAndVerifyClientCert, config.RootCAs
	return config, nil
}

// Format implements [fmt.Formatter].
func (JobKey) Format(state fmt.State, _ rune) { _, _ = io.WriteString(state, hiddenJobKey) }

// LogValue implements [slog.LogValuer].
func (JobKey) LogValue() slog.Value { return slog.StringValue(hiddenJobKey) }
