// SPDX-License-Identifier: GPL-2.0
/*
 * perf data convert --to-trace: from perf.data to trace-cmd's trace.dat.
 *
 * This file looks after the input, the output and the signals.  to-trace/ turns
 * perf's records into trace events, and trace-dat/ knows how those are stored.
 */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>
#include <sys/stat.h>
#include <linux/err.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <linux/zalloc.h>
#include "ui/progress.h"
#include "data.h"
#include "data-convert.h"
#include "debug.h"
#include "session.h"
#include "symbol_conf.h"
#include "to-trace/dispatch.h"
#include "to-trace/summary.h"
#include "trace-dat/file.h"

/**
 * struct conversion - One run of the command.
 * @input: As the user named it.
 * @data: The input.
 * @progress: Of writing the output.
 * @fatal: The signals that end the run.
 * @dispatch: All the rest.
 */
struct conversion {
	const char		*input;
	struct perf_data	data;
	struct ui_progress	progress;
	sigset_t		fatal;
	struct trace_dispatch	dispatch;
};

static bool is_file(const struct stat *st, const char *path, int fd)
{
	struct stat other;

	return !(path ? stat(path, &other) : fstat(fd, &other)) &&
	       st->st_dev == other.st_dev && st->st_ino == other.st_ino;
}

/* perf would take a new "data.*" in a --threads directory for a part of it. */
static bool joins_input_dir(struct conversion *c, const char *output)
{
	const char *slash = strrchr(output, '/'), *name = slash ? slash + 1 : output;
	char dir[PATH_MAX];
	struct stat st;

	scnprintf(dir, sizeof(dir), "%.*s.", (int)(name - output), output);
	return perf_data__is_dir(&c->data) && strstarts(name, "data.") && !stat(dir, &st) &&
	       is_file(&st, c->input, -1);
}

static bool is_input(struct conversion *c, const char *output)
{
	struct stat st;

	if (stat(output, &st))
		return joins_input_dir(c, output);

	for (int i = 0; i < c->data.dir.nr; i++) {
		if (is_file(&st, NULL, perf_data_file__fd(&c->data.dir.files[i])))
			return true;
	}
	return is_file(&st, NULL, perf_data__fd(&c->data)) ||
	       is_file(&st, symbol_conf.kallsyms_name, -1) ||
	       is_file(&st, symbol_conf.vmlinux_name, -1);
}

/* Find out now, not after a long recording, whether the directory takes a file. */
static int probe_output(const struct trace_target *target)
{
	int fd = trace_target__scratch(target);

	if (fd >= 0)
		close(fd);
	return min(fd, 0);
}

static int check_output(struct conversion *c)
{
	const struct trace_target *target = &c->dispatch.t.target;
	int err = trace_target__check(target);

	if (is_input(c, target->path))
		pr_err("%s: is the input, or a part of it. Choose another name for the output.\n",
		       target->path);
	else if (err == -ENOTSUP || !strcmp(target->path, "-"))
		pr_err("%s: is not a regular file. A trace is not written to or through a symlink, device, directory or pipe.\n",
		       target->path);
	else if (err == -EEXIST)
		pr_err("%s: exists already. Use -f to replace it.\n", target->path);
	else
		return err ?: probe_output(target);
	return -ECANCELED;
}

/* Symbols are read when they are needed, but a typing error should not wait for that. */
static int check_path(const char *path)
{
	if (!path || !access(path, R_OK))
		return 0;

	pr_err("%s: %m\n", path);
	return -ECANCELED;
}

static void spare_first_interrupt(int sig __maybe_unused)
{
}

/*
 * Until the trace is being written there is no file to remove, so signals can
 * have their usual effect.  But a Ctrl-C reaches the whole pipeline, and the
 * first one is the way to tell a live recorder to finish.
 */
static void set_up_signals(struct conversion *c, bool live)
{
	struct sigaction act = {
		.sa_handler	= live ? spare_first_interrupt : SIG_DFL,
		.sa_flags	= SA_RESETHAND | SA_RESTART,
	};

	sigaction(SIGINT, &act, NULL);
	signal(SIGTERM, SIG_DFL);
	/* Have write() fail, as it does on a full disk. */
	signal(SIGXFSZ, SIG_IGN);

	sigemptyset(&c->fatal);
	sigaddset(&c->fatal, SIGINT);
	sigaddset(&c->fatal, SIGTERM);
	sigaddset(&c->fatal, SIGHUP);
	sigaddset(&c->fatal, SIGQUIT);
}

/* Is a signal waiting that will end the run?  One that will not is let through. */
static bool is_interrupted(const struct conversion *c)
{
	static const struct timespec now;
	struct sigaction act;
	int sig = sigtimedwait(&c->fatal, NULL, &now);

	if (sig < 0 || sigaction(sig, NULL, &act))
		return false;

	if (act.sa_handler == SIG_DFL)
		raise(sig);
	else if (act.sa_handler == spare_first_interrupt)
		signal(sig, SIG_DFL);
	return act.sa_handler == SIG_DFL;
}

static int on_progress(struct trace_target *target, u64 bytes)
{
	struct conversion *c = container_of(target, struct conversion, dispatch.t.target);

	ui_progress__update(&c->progress, bytes);
	return is_interrupted(c) ? -EINTR : 0;
}

static int open_input(struct conversion *c, const char *input)
{
	struct to_trace *t = &c->dispatch.t;
	struct perf_session *session;
	struct stat st;
	bool live;

	if (!input)
		input = !fstat(STDIN_FILENO, &st) && S_ISFIFO(st.st_mode) ? "-" : "perf.data";
	c->input = input;
	c->data = (struct perf_data) {
		.path = input, .mode = PERF_DATA_MODE_READ, .force = t->opts->force,
	};

	live = !(strcmp(input, "-") ? stat(input, &st) : fstat(STDIN_FILENO, &st)) &&
	       (S_ISFIFO(st.st_mode) || S_ISSOCK(st.st_mode));
	set_up_signals(c, live);

	/* perf takes a named pipe, such as the shell's <(...), for an empty file. */
	if (live && strcmp(input, "-")) {
		c->data.path = "-";
		c->data.file.fd = open(input, O_RDONLY | O_CLOEXEC);
		if (c->data.file.fd < 0) {
			pr_err("%s: %m\n", input);
			return -ECANCELED;
		}
	}

	session = perf_session__new(&c->data, &c->dispatch.tool);
	if (IS_ERR(session))
		return -ECANCELED;
	trace_dispatch__attach(&c->dispatch, session);

	if (!perf_data__is_pipe(&c->data) && !session->header.data_size) {
		pr_err("%s: is unfinished. Its perf record was killed, or is still running.\n",
		       input);
		return -ECANCELED;
	}
	return 0;
}

static int read_input(struct conversion *c)
{
	struct trace_dispatch *d = &c->dispatch;
	int err = perf_data__is_pipe(&c->data) ? 0 : to_trace__prepare(&d->t);

	if (err)
		return err;

	err = perf_session__process_events(d->t.session);
	if (d->err)
		return d->err;
	if (err) {
		pr_err("%s: cannot be read to its end%s.\n", c->input,
		       err == -ENOMEM ? ": out of memory" : "; it is cut short or damaged");
		return -ECANCELED;
	}

	/* A pipe has no size to be checked, but these come before all its events. */
	to_trace__survey(&d->t);
	if (!d->t.nr_evsels || (d->t.tasks.has_tracepoints && !d->t.session->tevent.pevent)) {
		pr_err("%s: is cut short, or lacks the attributes or tracing data of its events.\n",
		       c->input);
		return -ECANCELED;
	}
	return trace_dispatch__finish(d);
}

static int write_output(struct conversion *c)
{
	struct to_trace *t = &c->dispatch.t;
	sigset_t saved;
	int err = trace_buffer__finish(&t->output.buffer);

	if (err)
		return err;

	/* A signal now has to wait until the temporary file is gone. */
	sigprocmask(SIG_BLOCK, &c->fatal, &saved);
	ui_progress__init_size(&c->progress, trace_buffer__size(&t->output.buffer),
			       "Writing the trace...");
	t->target.progress = on_progress;
	err = trace_file__write(&t->target, t->opts->file_version, &t->meta, &t->output.buffer);
	ui_progress__finish();

	/* Once the trace has its name, it is too late to report a failure. */
	if (err)
		sigprocmask(SIG_SETMASK, &saved, NULL);
	return err;
}

int trace_convert__perf2dat(const char *input, const char *output,
			    const struct perf_data_convert_opts *opts)
{
	struct conversion *c = zalloc(sizeof(*c));
	struct to_trace *t;
	int err;

	if (!c) {
		pr_err("Not enough memory\n");
		return -1;
	}

	t = &c->dispatch.t;
	t->target = (struct trace_target) { .path = output, .replace = opts->force };
	symbol_conf.force = opts->force;

	err = trace_dispatch__init(&c->dispatch, opts) ?:
	      check_path(symbol_conf.kallsyms_name) ?:
	      check_path(*symbol_conf.symfs ? symbol_conf.symfs : symbol_conf.vmlinux_name) ?:
	      open_input(c, input) ?:
	      check_output(c) ?:
	      read_input(c) ?:
	      write_output(c);

	if (!err)
		to_trace__print_summary(t, c->input);
	else if (err == -ECANCELED)
		pr_err("Failed to convert '%s'; '%s' was not written.\n",
		       c->input ?: input ?: "perf.data", output);
	else
		pr_err("Failed to write '%s': %s\n", output, strerror(-err));

	trace_dispatch__exit(&c->dispatch);
	perf_session__delete(t->session);
	free(c);
	return err ? -1 : 0;
}
