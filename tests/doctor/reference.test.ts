import { expect, test } from 'vitest';
import { RULES_BY_AREA } from '../../src/doctor/rules.ts';

const escapeCell = (text) => text.replaceAll('|', '\\|');

function formatRuleTable(rules) {
  const rows = Object.entries(rules).map(([id, { severity, summary, fix, repair }]) => {
    const remedy = repair ? `${fix} **\`--fix\`:** ${repair}` : fix;
    return `| \`${id}\` | ${severity} | ${escapeCell(summary)} | ${escapeCell(remedy)} |`;
  });
  return ['| Rule | Severity | Finds | Fix |', '|---|---|---|---|', ...rows].join('\n');
}

test('the rule reference is current', async () => {
  const page = [
    '# Doctor rules',
    'Every rule of [`plumbline doctor`](doctor.md). This page is generated from the rules in `src/doctor/checks/`: after a change there, run\n`npx vitest run tests/doctor/reference --update`.',
    ...Object.entries(RULES_BY_AREA).flatMap(([area, rules]) => [`## ${area}`, formatRuleTable(rules)]),
  ];
  await expect(`${page.join('\n\n')}\n`).toMatchFileSnapshot('../../docs/doctor-rules.md');
});
