package s3fs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go/logging"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/vfs"
)

// patience is how long a server may take to answer, or to send one range.
const patience = 2 * time.Minute

// backoff doubles from 100 ms to 10 s, less up to half at random.
type backoff struct{}

func (backoff) BackoffDelay(attempt int, _ error) (time.Duration, error) {
	longest := min(50*time.Millisecond<<min(attempt, 10), 10*time.Second)
	return longest - rand.N(longest/2), nil //nolint:gosec // only spreads the load
}

func (o Options) connect() (*s3.Client, error) {
	options := []func(*config.LoadOptions) error{
		config.WithRegion(o.region), config.WithLogger(logging.Nop{}),
		config.WithHTTPClient(awshttp.NewBuildableClient().WithTransportOptions(func(t *http.Transport) {
			t.ResponseHeaderTimeout, t.MaxIdleConnsPerHost = patience, 4*vfs.RequestsAtOnce
		})),
	}
	if o.accessKey != "" {
		options = append(options, config.WithCredentialsProvider(credentials.NewStaticCredentialsProvider(o.accessKey, o.secretKey, o.token)))
	}
	loaded, err := config.LoadDefaultConfig(context.Background(), options...)
	if err != nil {
		return nil, fmt.Errorf("cannot read the AWS configuration: %w", err)
	}
	if _, err := loaded.Credentials.Retrieve(context.Background()); err != nil {
		return nil, fmt.Errorf("found no AWS credentials; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or %s and %s: %w",
			conf.S3AccessKey.Name(), conf.S3SecretKey.Name(), err)
	}
	loaded.Region = cmp.Or(loaded.Region, "us-east-1")
	client := s3.NewFromConfig(loaded, func(c *s3.Options) {
		if c.UsePathStyle = o.pathStyle; o.endpoint != "" {
			c.BaseEndpoint = &o.endpoint
		}
		// Every store knows Content-MD5, which uploads carry; not all know the newer checksums.
		c.RequestChecksumCalculation, c.ResponseChecksumValidation = aws.RequestChecksumCalculationWhenRequired, aws.ResponseChecksumValidationWhenRequired
		c.RetryMaxAttempts, c.Retryer = 0, retry.NewStandard(func(r *retry.StandardOptions) {
			r.MaxAttempts, r.Backoff, r.RateLimiter = o.retries+1, backoff{}, ratelimit.None
			r.Retryables = append(r.Retryables,
				retry.RetryableHTTPStatusCode{Codes: map[int]struct{}{http.StatusTooManyRequests: {}}},
				retry.RetryableErrorCode{Codes: map[string]struct{}{"ConditionalRequestConflict": {}}})
		})
	})
	if o.region != "" {
		return client, nil
	}
	return s3.New(client.Options(), func(c *s3.Options) { c.Region = cmp.Or(regionOf(client, o.Bucket), c.Region) }), nil
}

// regionOf asks where a bucket is, which S3 says even as it refuses the request.
func regionOf(client *s3.Client, bucket string) string {
	head, err := client.HeadBucket(context.Background(), &s3.HeadBucketInput{Bucket: &bucket}, func(c *s3.Options) { c.RetryMaxAttempts = 2 })
	if err == nil {
		return aws.ToString(head.BucketRegion)
	}
	if refusal, ok := errors.AsType[*awshttp.ResponseError](err); ok && refusal.Response != nil && refusal.Response.Response != nil {
		return refusal.Response.Header.Get("X-Amz-Bucket-Region")
	}
	return ""
}

// call makes a request about name, by a method of the client.
func (f *FS) call[In, Out any](
	op, name string, send func(*s3.Client, context.Context, *In, ...func(*s3.Options)) (*Out, error), in *In,
) (out *Out, err error) {
	client, err := f.client()
	if err == nil {
		out, err = send(client, context.Background(), in)
	}
	return out, f.fail(op, name, err)
}
