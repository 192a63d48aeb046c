// Howdah runs Hadoop MapReduce jobs without the JVM.
package main

import (
	"os"

	"github.com/howdah-mr/howdah/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[0], os.Args[1:])) }
