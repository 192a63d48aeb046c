package yarn

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/howdah-mr/howdah/internal/launch/yarn/hadooprpc"
	"github.com/howdah-mr/howdah/internal/pause"
	"github.com/howdah-mr/howdah/internal/tracker"
)

// scheduler is the ResourceManager as an ApplicationMaster sees it.
// Field numbers here and in containers.go are those of yarn_service_protos.proto and yarn_protos.proto.
type scheduler struct {
	addresses  []string
	active     int
	token      hadooprpc.Token
	host       string
	port       int
	responseID int64
	// owed is how many containers have been asked for, and have yet to arrive.
	owed int
}

// call tries each ResourceManager in turn until one answers. All the calls may be repeated.
func (s *scheduler) call(ctx context.Context, method string, request message) (message, error) {
	for began := time.Now(); ; s.active = (s.active + 1) % len(s.addresses) {
		answer, err := hadooprpc.Call(ctx, s.addresses[s.active], s.token, "org.apache.hadoop.yarn.api.ApplicationMasterProtocolPB", method, request)
		_, refused := errors.AsType[*hadooprpc.RemoteError](err)
		if err == nil || refused && !threw(err, "StandbyException") || errors.Is(err, hadooprpc.ErrProtected) || time.Since(began) > managerPatience {
			return answer, err
		}
		if pause.For(ctx, time.Second) != nil {
			return nil, err
		}
	}
}

func threw(err error, class string) bool {
	remote, ok := errors.AsType[*hadooprpc.RemoteError](err)
	return ok && strings.HasSuffix(remote.Class, "."+class)
}

// callRegistered registers again with a ResourceManager that has restarted.
func (s *scheduler) callRegistered(ctx context.Context, method string, request func() message) (message, error) {
	answer, err := s.call(ctx, method, request())
	if !threw(err, "ApplicationMasterNotRegisteredException") {
		return answer, err
	}
	if err := s.register(ctx); err != nil {
		return nil, err
	}
	return s.call(ctx, method, request())
}

func (s *scheduler) register(ctx context.Context) error {
	s.responseID, s.owed = 0, 0
	_, err := s.call(ctx, "registerApplicationMaster", message{}.WithText(1, s.host).WithInt(2, int64(s.port)))
	return err
}

// allocation is the news in the answer to a heartbeat.
type allocation struct{ granted, completed, nodeTokens []message }

// allocate says how many containers are still wanted in all, and gives back some.
func (s *scheduler) allocate(ctx context.Context, wanted int, each size, release []message, progress float64) (allocation, error) {
	answer, err := s.callRegistered(ctx, "allocate", func() message {
		ask := message{}.WithBytes(1, message{}.WithInt(1, 1)).WithText(2, "*").
			WithBytes(3, message{}.WithInt(1, each.MB).WithInt(2, each.Cores)).WithInt(4, int64(wanted))
		request := message{}.WithInt(4, s.responseID).WithFloat(5, float32(progress))
		if wanted != s.owed || wanted == 0 { // to ask again would add to those that are on their way
			request = request.WithBytes(1, ask)
		}
		for _, id := range release {
			request = request.WithBytes(2, id)
		}
		return request
	})
	if err != nil {
		return allocation{}, err
	}
	s.owed = max(0, wanted-len(answer.All(3)))
	if s.responseID = answer.Int(2); answer.Get(12) != nil {
		s.token = hadooprpc.TokenOf(answer.Get(12))
	}
	return allocation{granted: answer.All(3), completed: answer.All(4), nodeTokens: answer.All(9)}, nil
}

// finish returns once the ResourceManager has recorded the application's end.
func (s *scheduler) finish(ctx context.Context, state tracker.State, diagnostics string) error {
	status := map[tracker.State]int64{tracker.Succeeded: 1, tracker.Failed: 2, tracker.Killed: 3}[state]
	for ; ; time.Sleep(shortestPause) {
		answer, err := s.callRegistered(ctx, "finishApplicationMaster", func() message { return message{}.WithText(1, diagnostics).WithInt(3, status) })
		if err != nil || answer.Int(1) != 0 {
			return err
		}
	}
}
