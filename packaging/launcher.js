#!/usr/bin/env node
// Runs the binary from this platform's package, and passes on its streams, its signals and its exit status.
"use strict";

const { spawn } = require("node:child_process");
const { constants } = require("node:os");
const { isatty } = require("node:tty");
const { name, optionalDependencies } = require("./package.json");

function fail(message, nextStep) {
  console.error(`✗ ${message}\n${nextStep}`);
  process.exit(1);
}

function findBinary() {
  const holder = `${name}-${process.platform}-${process.arch}`;
  const fromSource = "build it from source with cargo install.";
  if (!(holder in optionalDependencies)) {
    fail(`${name} has no binary for ${process.platform} on ${process.arch}.`, `You can ${fromSource}`);
  }
  try {
    return require.resolve(`${holder}/${process.platform === "win32" ? "image.exe" : "image"}`);
  } catch {
    fail(
      `The package ${holder}, which holds the binary, is not installed.`,
      `Install ${name} again with --include=optional. On a Linux without glibc, such as Alpine, ${fromSource}`,
    );
  }
}

const binary = findBinary();

// A terminal sends its keys' signals to the binary too, which would take a second one as an order to stop at once.
const fromKeys = [0, 1, 2].some(isatty) ? ["SIGINT", "SIGQUIT"] : [];
for (const signal of ["SIGINT", "SIGQUIT", "SIGTERM", "SIGHUP"]) {
  process.on(signal, () => fromKeys.includes(signal) || child.kill(signal));
}

const child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });
child.on("error", (error) => fail(`Cannot run ${binary}: ${error.code}.`, `Install ${name} again.`));
child.on("exit", (status, signal) => {
  // The number is what a shell reports, and serves for a signal that Node ignores.
  process.exitCode = status ?? 128 + constants.signals[signal];
  if (signal) {
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
});
