package s3fs

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"github.com/howdah-mr/howdah/internal/conf"
)

// Options say how to reach a bucket.
type Options struct {
	Scheme, Bucket string

	endpoint, region            string
	pathStyle                   bool
	accessKey, secretKey, token string
	encryption, encryptionKey   string
	blockSize                   int64
	retries                     int
}

const propertyPrefix = "fs.s3a."

func bucketPrefix(bucket string) string { return propertyPrefix + "bucket." + bucket + "." }

var encryptions = map[string]types.ServerSideEncryption{
	"": "", "AES256": types.ServerSideEncryptionAes256, "SSE-S3": types.ServerSideEncryptionAes256,
	"SSE-KMS": types.ServerSideEncryptionAwsKms, "DSSE-KMS": types.ServerSideEncryptionAwsKmsDsse,
}

// Configure reads the fs.s3a properties, of which fs.s3a.bucket.BUCKET.* are the strongest.
func Configure(scheme, bucket string, s *conf.Settings) (Options, error) {
	if strings.Contains(bucket, "@") {
		return Options{}, fmt.Errorf("an %s: path may not hold keys; set %s and %s", scheme, conf.S3AccessKey.Name(), conf.S3SecretKey.Name())
	}
	if bucket == "" || strings.ContainsAny(bucket, ": *?[{") {
		return Options{}, fmt.Errorf("%q is not the name of a bucket; write %s://BUCKET/PATH, and name a server with %s", bucket, scheme, conf.S3Endpoint.Name())
	}
	all := s.InEffect()
	s = s.Snapshot().Restore()
	for _, property := range all {
		if name, found := strings.CutPrefix(property.Name, bucketPrefix(bucket)); found {
			s.Force(propertyPrefix+name, property.Value)
		}
	}
	if err := errors.Join(conf.S3PathStyle.Check(s), conf.S3UsesTLS.Check(s), conf.S3BlockSize.Check(s), conf.S3Retries.Check(s)); err != nil {
		return Options{}, err
	}
	text := func(p conf.Property[string]) string { return strings.TrimSpace(p.Get(s)) }
	o := Options{
		Scheme: scheme, Bucket: bucket, region: text(conf.S3Region), pathStyle: conf.S3PathStyle.Get(s),
		endpoint:  cmp.Or(text(conf.S3Endpoint), os.Getenv("AWS_ENDPOINT_URL_S3"), os.Getenv("AWS_ENDPOINT_URL")),
		accessKey: text(conf.S3AccessKey), secretKey: text(conf.S3SecretKey), token: text(conf.S3SessionToken),
		encryption: strings.ToUpper(text(conf.S3Encryption)), encryptionKey: text(conf.S3EncryptionKey),
		blockSize: conf.S3BlockSize.Get(s), retries: conf.S3Retries.Get(s),
	}
	if (o.accessKey == "") != (o.secretKey == "") {
		return o, fmt.Errorf("set both %s and %s, or neither", conf.S3AccessKey.Name(), conf.S3SecretKey.Name())
	}
	if id, secret := os.Getenv("AWS_ACCESS_KEY_ID"), os.Getenv("AWS_SECRET_ACCESS_KEY"); o.accessKey == "" && id != "" && secret != "" {
		o.accessKey, o.secretKey, o.token = id, secret, os.Getenv("AWS_SESSION_TOKEN")
	}
	if _, known := encryptions[o.encryption]; !known {
		return o, conf.S3Encryption.Invalid(s, "only AES256, SSE-KMS and DSSE-KMS are supported")
	}
	if o.encryptionKey != "" && !strings.HasSuffix(o.encryption, "KMS") {
		return o, conf.S3EncryptionKey.Invalid(s, "a key needs "+conf.S3Encryption.Name()+" to be SSE-KMS or DSSE-KMS")
	}
	if o.endpoint == "" {
		return o, nil
	}
	if !strings.Contains(o.endpoint, "://") {
		protocol := "https://"
		if !conf.S3UsesTLS.Get(s) {
			protocol = "http://"
		}
		o.endpoint = protocol + o.endpoint
	}
	if u, err := url.Parse(o.endpoint); err != nil || u.Host == "" || u.User != nil || u.Scheme != "http" && u.Scheme != "https" {
		return o, fmt.Errorf("%s must be HOST, HOST:PORT or an http or https URL, with no password", conf.S3Endpoint.Name())
	}
	return o, nil
}

// Settings implements [vfs.Remote].
func (f *FS) Settings() (settings []conf.Written) {
	for _, pair := range [][2]string{
		{conf.S3Endpoint.Name(), f.endpoint}, {conf.S3Region.Name(), f.region}, {conf.S3PathStyle.Name(), strconv.FormatBool(f.pathStyle)},
		{conf.S3AccessKey.Name(), f.accessKey}, {conf.S3SecretKey.Name(), f.secretKey}, {conf.S3SessionToken.Name(), f.token},
		{conf.S3Encryption.Name(), f.encryption}, {conf.S3EncryptionKey.Name(), f.encryptionKey},
		{conf.S3Retries.Name(), strconv.Itoa(f.retries)},
	} {
		if name := bucketPrefix(f.Bucket) + strings.TrimPrefix(pair[0], propertyPrefix); pair[1] != "" {
			settings = append(settings, conf.Written{Name: name, Value: pair[1], Origin: "the client"})
		}
	}
	return settings
}
