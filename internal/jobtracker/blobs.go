package jobtracker

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/howdah-mr/howdah/internal/auth"
	"github.com/howdah-mr/howdah/internal/blob"
	"github.com/howdah-mr/howdah/internal/protocol"
)

// unclaimedLife is how long a shipped file waits for its job to be submitted.
const unclaimedLife = time.Hour

func (jt *JobTracker) missingBlobs(ctx context.Context, upload *protocol.Upload) (*protocol.Upload, error) {
	owner, err := jt.actingAs(ctx, upload.User)
	if err != nil {
		return nil, err
	}
	missing := &protocol.Upload{}
	for _, b := range upload.Blobs {
		if !jt.blobs.Has(owner.User, b.Digest) {
			missing.Blobs = append(missing.Blobs, b)
		}
	}
	return missing, nil
}

func (jt *JobTracker) putBlob(w http.ResponseWriter, r *http.Request) {
	owner, err := jt.actingAs(r.Context(), r.URL.Query().Get("user"))
	if err != nil {
		http.Error(w, err.Error(), http.StatusForbidden)
		return
	}
	if r.ContentLength < 0 || r.ContentLength > protocol.LargestBlob {
		http.Error(w, fmt.Sprintf("a shipped file must have a known size, of at most %d GiB", protocol.LargestBlob>>30), http.StatusRequestEntityTooLarge)
		return
	}
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(protocol.BlobTimeout(r.ContentLength)))
	digest, err := blob.ParseDigest(r.PathValue("digest"))
	if err == nil {
		// It must last until its job is submitted, whatever else is put meanwhile.
		time.AfterFunc(unclaimedLife, jt.blobs.Hold(owner.User, digest))
		err = jt.blobs.Put(owner.User, digest, r.Body, r.ContentLength)
	}
	if err != nil {
		http.Error(w, "the JobTracker cannot keep a shipped file: "+err.Error(), http.StatusBadRequest)
	}
}

func (jt *JobTracker) getBlob(w http.ResponseWriter, r *http.Request) {
	if !auth.IdentityFrom(r.Context()).Cluster {
		http.Error(w, "only a TaskTracker may fetch shipped files", http.StatusForbidden)
		return
	}
	digest, _ := blob.ParseDigest(r.PathValue("digest")) // no file has the zero digest
	file, err := jt.blobs.Open(r.URL.Query().Get("user"), digest)
	if err != nil {
		http.Error(w, "the JobTracker has no such file", http.StatusNotFound)
		return
	}
	if info, err := file.Stat(); err == nil {
		_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(protocol.BlobTimeout(info.Size())))
	}
	_, err = io.Copy(w, file)
	if err = errors.Join(err, file.Close()); err != nil {
		jt.Log.Warn("cannot send a shipped file", "cause", err.Error())
	}
}
