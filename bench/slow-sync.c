// Preloaded into a server, it makes each sync wait SYNC_DELAY_US and adds a byte to SYNC_TALLY.
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static int tally;
static int delay;

__attribute__((constructor)) static void start(void) {
  tally = open(getenv("SYNC_TALLY"), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
  delay = atoi(getenv("SYNC_DELAY_US"));
}

static int slowly(long call, int file) {
  if (write(tally, ".", 1) != 1) abort();
  usleep(delay);
  return syscall(call, file);
}

int fsync(int file) { return slowly(SYS_fsync, file); }

int fdatasync(int file) { return slowly(SYS_fdatasync, file); }
