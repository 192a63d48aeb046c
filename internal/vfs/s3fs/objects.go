package s3fs

import (
	"bytes"
	"crypto/md5" //nolint:gosec // S3's check of an upload
	"encoding/base64"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"github.com/howdah-mr/howdah/internal/vfs"
)

// writerKey is the metadata that says who wrote an object. With it, a request
// that was repeated can be told from a rival's.
const writerKey = "howdah-writer"

func key(name string) *string { return new(strings.TrimPrefix(name, "/")) }

func inside(dir string) string { return strings.TrimSuffix(dir, "/") + "/" }

// list visits the pages of keys below dir, until visit returns false.
func (f *FS) list(dir string, request s3.ListObjectsV2Input, visit func(*s3.ListObjectsV2Output) bool) error {
	request.Bucket, request.Prefix = &f.Bucket, key(inside(dir))
	for {
		page, err := f.call("list", dir, (*s3.Client).ListObjectsV2, &request)
		if err != nil || !visit(page) || !aws.ToBool(page.IsTruncated) {
			return err
		}
		next := page.NextContinuationToken
		if aws.ToString(next) == "" || aws.ToString(next) == aws.ToString(request.ContinuationToken) {
			return f.fail("list", dir, errors.New("the server cut the listing short, and did not say how to go on"))
		}
		request.ContinuationToken = next
	}
}

// Objects lists all that is below dir, in byte order.
func (f *FS) Objects(dir string) (objects []vfs.Object, err error) {
	err = f.list(dir, s3.ListObjectsV2Input{}, func(page *s3.ListObjectsV2Output) bool {
		for _, o := range page.Contents {
			objects = append(objects, vfs.Object{Name: "/" + aws.ToString(o.Key), ETag: aws.ToString(o.ETag), Size: aws.ToInt64(o.Size)})
		}
		return true
	})
	slices.SortFunc(objects, func(a, b vfs.Object) int { return strings.Compare(a.Name, b.Name) })
	return objects, err
}

func (f *FS) head(name string) (*s3.HeadObjectOutput, error) {
	return f.call("stat", name, (*s3.Client).HeadObject, &s3.HeadObjectInput{Bucket: &f.Bucket, Key: key(name)})
}

// WriterOf returns the writer that an object was made with, or "" if there is no such object.
func (f *FS) WriterOf(name string) (string, error) {
	head, err := f.head(name)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	return head.Metadata[writerKey], nil
}

// unlessWritten drops the error of a request whose earlier try took effect.
func (f *FS) unlessWritten(name, writer string, err error) error {
	if err != nil {
		if found, _ := f.WriterOf(name); found == writer {
			return nil
		}
	}
	return err
}

func checksum(data []byte) *string {
	sum := md5.Sum(data) //nolint:gosec // as above
	return new(base64.StdEncoding.EncodeToString(sum[:]))
}

func (f *FS) encrypted() (algorithm types.ServerSideEncryption, kmsKey *string) {
	if f.encryptionKey != "" {
		kmsKey = &f.encryptionKey
	}
	return encryptions[f.encryption], kmsKey
}

func ifAbsent(exclusive bool) *string {
	if exclusive {
		return new("*")
	}
	return nil
}

// Put writes a small object.
func (f *FS) Put(name, writer string, data []byte) error { return f.put(name, writer, data, false) }

// PutNew is Put, but fails with [fs.ErrExist] if another writer has the name.
func (f *FS) PutNew(name, writer string, data []byte) error {
	return f.unlessWritten(name, writer, f.put(name, writer, data, true))
}

func (f *FS) put(name, writer string, data []byte, exclusive bool) error {
	request := &s3.PutObjectInput{
		Bucket: &f.Bucket, Key: key(name), Body: bytes.NewReader(data), ContentMD5: checksum(data),
		Metadata: map[string]string{writerKey: writer}, IfNoneMatch: ifAbsent(exclusive),
	}
	request.ServerSideEncryption, request.SSEKMSKeyId = f.encrypted()
	_, err := f.call("write", name, (*s3.Client).PutObject, request)
	return err
}

// Get reads a small object.
func (f *FS) Get(name string) ([]byte, error) {
	file, err := f.Open(name)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(file)
	return data, errors.Join(err, file.Close())
}

// Delete removes one key, which need not exist.
func (f *FS) Delete(name string) error {
	_, err := f.call("remove", name, (*s3.Client).DeleteObject, &s3.DeleteObjectInput{Bucket: &f.Bucket, Key: key(name)})
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
