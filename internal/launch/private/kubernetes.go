package private

import (
	"context"

	"github.com/howdah-mr/howdah/internal/conf"
	"github.com/howdah-mr/howdah/internal/launch/kubernetes"
)

func init() { kubernetes.Serve(serveTaskTracker) }

// podLauncher takes the pods of a Kubernetes cluster for machines.
type podLauncher struct{ *kubernetes.Launcher }

// A kubeconfig alone is no sign: many machines have one, for clusters that run other things.
func foundKubernetes(s *conf.Settings) bool { return conf.KubernetesImage.Get(s) != "" }

func openKubernetes(s *conf.Settings, say func(string)) (Launcher, error) {
	l, err := kubernetes.New(s, say)
	return podLauncher{l}, err
}

func (l podLauncher) Host(ctx context.Context) (string, error) { return l.Launcher.Host(ctx, routeTo) }

func (l podLauncher) Start(ctx context.Context, request Request) (Allocation, error) {
	a, err := l.Launcher.Start(ctx, request.Machines, request.Input)
	if err != nil {
		return nil, err
	}
	return a, nil
}
