//! The system calls that stay. Any other fails as if the kernel lacked it, which makes the C library fall back
//! from `clone3`, whose arguments no filter can see, to `clone`.

use std::collections::BTreeMap;
use std::env::consts::ARCH;

use libc::*;
use seccompiler::SeccompCmpArgLen::Dword;
use seccompiler::SeccompCmpOp::{self, Eq, MaskedEq};
use seccompiler::{BackendError, BpfProgram, SeccompAction, SeccompCondition, SeccompFilter, SeccompRule};

use crate::Grants;

#[rustfmt::skip]
const ALLOWED: &[c_long] = &[
    // Memory and threads
    SYS_brk, SYS_munmap, SYS_mremap, SYS_madvise, SYS_futex, SYS_set_robust_list, SYS_rseq, SYS_sched_yield,
    SYS_sched_getaffinity, SYS_getpid, SYS_gettid, SYS_exit, SYS_exit_group,
    // Signals
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_sigaltstack, SYS_restart_syscall,
    // Time and chance
    SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday, SYS_clock_nanosleep, SYS_nanosleep, SYS_getrusage,
    SYS_getrandom, SYS_uname,
    // Descriptors
    SYS_read, SYS_readv, SYS_pread64, SYS_write, SYS_writev, SYS_lseek, SYS_close, SYS_pipe2, SYS_eventfd2,
    SYS_ppoll, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait,
    // Files, where Landlock decides which
    SYS_openat, SYS_getdents64, SYS_fstat, SYS_newfstatat, SYS_statx, SYS_faccessat, SYS_faccessat2, SYS_readlinkat,
    SYS_getcwd, SYS_fsync, SYS_ftruncate, SYS_mkdirat, SYS_linkat, SYS_unlinkat, SYS_renameat2,
    // Sockets
    SYS_connect, SYS_bind, SYS_listen, SYS_accept4, SYS_shutdown, SYS_getsockname, SYS_getpeername,
    SYS_getsockopt, SYS_setsockopt, SYS_sendto, SYS_sendmsg, SYS_sendmmsg, SYS_recvfrom, SYS_recvmsg,
];

/// Older forms of the same.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const ALLOWED_HERE: &[c_long] = &[
    SYS_poll, SYS_epoll_wait, SYS_time, SYS_open, SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_mkdir,
    SYS_link, SYS_unlink, SYS_rename, SYS_renameat,
];
/// `renameat`, which `libc` does not name for every C library.
#[cfg(target_arch = "aarch64")]
const ALLOWED_HERE: &[c_long] = &[38];

/// Whether the kernel has seccomp filters.
pub fn restrict(grants: &Grants) -> Result<bool, BackendError> {
    let (refuse, allow) = (SeccompAction::Errno(ENOSYS as u32), SeccompAction::Allow);
    let filter: BpfProgram = SeccompFilter::new(rules(grants)?, refuse, allow, ARCH.try_into()?)?.try_into()?;
    Ok(seccompiler::apply_filter(&filter).is_ok())
}

/// A call is allowed if it has no rules, or meets one of them.
fn rules(grants: &Grants) -> Result<BTreeMap<c_long, Vec<SeccompRule>>, BackendError> {
    let any_of = |argument: u8, comparison: SeccompCmpOp, values: &[c_int]| {
        let rule = |&value: &c_int| {
            SeccompRule::new(vec![SeccompCondition::new(argument, Dword, comparison.clone(), value as u64)?])
        };
        values.iter().map(rule).collect::<Result<Vec<_>, _>>()
    };
    // There is no JIT compiler, so only the libraries of the name service are ever mapped to run.
    let mapping = if grants.name_service { Vec::new() } else { any_of(2, MaskedEq(PROT_EXEC as u64), &[0])? };
    let mut rules = BTreeMap::from([
        (SYS_mmap, mapping.clone()),
        (SYS_mprotect, mapping),
        (SYS_clone, any_of(0, MaskedEq(CLONE_THREAD as u64), &[CLONE_THREAD])?),
        // `abort` signals its own process.
        (SYS_tgkill, any_of(0, Eq, &[std::process::id() as c_int])?),
        (SYS_prctl, any_of(0, Eq, &[PR_SET_NAME, PR_GET_NAME])?),
        // Not Unix sockets, behind which are services that start programs for whoever asks.
        (SYS_socket, any_of(0, Eq, &[AF_INET, AF_INET6])?),
        // A stream pair cannot be connected anywhere else.
        (SYS_socketpair, any_of(1, MaskedEq(0xf), &[SOCK_STREAM])?),
        // Not those that type into a terminal, or have another process signalled.
        (SYS_ioctl, any_of(1, Eq, &[FIONBIO as c_int, FIONREAD as c_int, TCGETS as c_int])?),
        (SYS_fcntl, any_of(1, Eq, &[F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_DUPFD_CLOEXEC])?),
    ]);
    rules.extend(ALLOWED.iter().chain(ALLOWED_HERE).map(|&call| (call, Vec::new())));
    Ok(rules)
}
