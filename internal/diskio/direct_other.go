//go:build !linux

package diskio

import "os"

func setDirect(*os.File, bool) {}

func startWriteBack(*os.File) {}
