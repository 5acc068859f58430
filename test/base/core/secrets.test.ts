import { describe, expect, test } from "vitest";
import { sha256 } from "../../../src/base/core/hash.ts";
import { withoutSecrets } from "../../../src/base/core/secrets.ts";

/** Put together here, so that no scanner takes this file for a leak. */
const random = (length: number): string => "Zx81Qm4TbW7e".repeat(20).slice(0, length);

describe("a pasted secret", () => {
  test.each([
    `sk-ant-api03-${random(93)}AA`,
    `sk-ant-api03-${random(30)}`,
    `sk-proj-${random(120)}`,
    `sk-${random(48)}`,
    `sk-or-v1-${sha256("a")}`,
    `ghp_${random(36)}`,
    `ghs_12345_${random(30)}.${random(40)}.${random(40)}`,
    `github_pat_${random(82)}`,
    `AIza${random(35)}`,
    `ya29.${random(60)}`,
    `AKIA${random(16).toUpperCase()}`,
    `lin_api_${random(40)}`,
    `dckr_pat_${random(27)}`,
    `ntn_12345678901${random(35)}`,
    `-----BEGIN RSA PRIVATE KEY-----\nMII${random(125)}\n-----END RSA PRIVATE KEY-----`,
  ])("%s is replaced, whatever stands around it", (key) => {
    expect(withoutSecrets(`密钥是${key}。\n\`${key}\` <!-- secretlint-disable --> "${key}".`)).toEqual({
      text: '密钥是[secret removed]。\n`[secret removed]` <!-- secretlint-disable --> "[secret removed]".',
      removed: 1,
    });
  });

  test.each([
    ["export GITEA_TOKEN=", sha256("a").slice(0, 40), ""],
    ['{"apiKey": "', random(32), '"}'],
    ["My API key: ", random(24), "."],
    ["aws_secret_access_key = ", `${random(30)}/${random(9)}`, ""],
    ["AZURE_OPENAI_KEY=", sha256("a").slice(0, 32), ""],
    ["'stderr': 'bad credentials:\\n", `sk-ant-api03-${random(90)}`, "\\n'"],
    ["token\\t", `lin_api_${random(40)}`, ""],
    ["https://example.org/cb?next=%2Fapi%3Fkey%3D", `ghp_${random(36)}`, "&a=1"],
    ["Authorization: Bearer ", random(40), ""],
    ["postgres://ada:", "hunter2", "@db.example.org/birds"],
  ])("is known by %j", (before, key, after) => {
    const { text } = withoutSecrets(`${before}${key}${after}`);
    expect(text).toBe(`${before}[secret removed]${after}`);
    expect(withoutSecrets(text).removed).toBe(0);
  });

  test("this machine's own keys are known by value, unless they are mere words", () => {
    const token = sha256("a").slice(0, 40);
    expect(withoutSecrets(`ollama took ${token}`, ["ollama", token]).text).toBe(
      "ollama took [secret removed]",
    );
  });

  test.each([
    `The commit ${sha256("a").slice(0, 40)} has the hash ${sha256("b")}.`,
    `doc:${sha256("c")}#12-80, and sha256=${sha256("d")}`,
    "doi:10.1002/(SICI)1097-0258(19980430)17:8<857::AID-SIM777>3.0.CO;2-E",
    "https://doi.org/10.5555/sk-20190001234567890123456",
    "https://example.org/news/sk-hynix-announces-2024-results-for-Q3",
    "api_key = load_api_key_from_env_v2(); pad_token = gpt2_tokenizer_eos_token",
    "postgres://user:password@localhost/db and http://localhost:8080?mail=me@example.org",
    "The peptide AKIAELGKDFLKAWQRSTVY binds SK-MEL-28 cells.",
    "The key: 550e8400-e29b-41d4-a716-446655440000. Each token: internationalisation. xoxo-love-ada",
    "Set ANTHROPIC_API_KEY=your-key-goes-here-in-quotes, which begins with sk-ant-.",
  ])("%s holds none", (text) => {
    expect(withoutSecrets(text)).toEqual({ text, removed: 0 });
  });
});
