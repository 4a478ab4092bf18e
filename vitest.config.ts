import { defineConfig } from 'vitest/config'

const slow = ['agents', 'chaos', 'package', 'upgrade', 'manual', 'windows']
const project = (name: string, test: object) => ({
  test: { name, testTimeout: 180_000, hookTimeout: 180_000, setupFiles: ['test/support/each-file.ts'], ...test },
})

// Little of a test's code runs often enough to repay being optimised early. Later versions of Node lack this flag.
const optimiseLate = process.version.startsWith('v20.') ? ['--interrupt-budget=600000'] : []

export default defineConfig({
  test: {
    // Most tests wait on sockets and child processes, so more workers than cores is faster.
    maxWorkers: 4,
    execArgv: ['--min-semi-space-size=16', ...optimiseLate],
    experimental: { fsModuleCache: true },
    expect: { poll: { timeout: 40_000, interval: 25 } },
    projects: [
      project('main', {
        include: ['test/**/*.test.{ts,tsx}'],
        exclude: slow.map((name) => `test/${name}/**`),
        isolate: false,
        env: { TEST_PROCESSES: process.env.TEST_PROCESSES ?? 'reused' },
      }),
      ...slow.map((name) => project(name, { include: [`test/${name}/**/*.test.ts`], testTimeout: 900_000 })),
    ].map((entry) => ({ extends: true, ...entry })),
  },
})
