/** Options for `fc.assert`: seeded and quick, unless `npm run fuzz` asks for a longer run or another seed. */
export function runs(usual = 100) {
  return {
    numRuns: usual * Number(process.env.VANTAGE_TEST_FUZZ ?? 1),
    seed: Number(process.env.VANTAGE_TEST_SEED ?? 1),
  }
}
