/** Options that stand before a subcommand and take a value, which must not be taken for the subcommand. */
const OPTION_WITH_VALUE =
  /^(?:-[CcnRHfp]|--(?:git-dir|work-tree|namespace|context|kubeconfig|kube-context|profile|region|project|repo|host|filter|prefix|file))$/;
const TRIAL = /^(?:--dry-?run(?:=(?!none|false).*)?|--help)$/;
const CLOUD_VERB =
  /(?:^| )(?:delete|destroy|terminate|remove|rm|rb|purge|deploy|create|put|update|send|publish|stop)(?:$|[ -])/;

/** For each program, the subcommands that are hard to undo. They are matched against its words without options. */
const SUBCOMMANDS: [programs: string, subcommand: RegExp][] = [
  ["git", /^(?:push|filter-branch|filter-repo|stash (?:drop|clear)|reflog expire)(?:$| )/],
  ["gh glab", /^\S+ (?:merge|delete|create|close|comment|upload|archive)(?:$| )/],
  ["kubectl oc", /^(?:delete|apply|replace|patch|drain|scale|rollout (?:undo|restart))(?:$| )/],
  ["helm", /^(?:install|upgrade|uninstall|delete|rollback|push)(?:$| )/],
  ["terraform tofu terragrunt", /^(?:run-all )?(?:apply|destroy|state rm)(?:$| )/],
  ["pulumi cdk serverless sls sam", /^(?:up|deploy|destroy|remove|delete)(?:$| )/],
  [
    "fly flyctl vercel netlify wrangler firebase heroku",
    /(?:^|[ :])(?:deploy|publish|destroy|delete)(?:$| )/,
  ],
  ["docker podman", /^(?:(?:image |compose )?push|volume (?:rm|prune)|system prune)(?:$| )/],
  ["npm pnpm yarn bun lerna changeset", /^(?:npm |run )?(?:publish|unpublish|deprecate|deploy)(?:$| )/],
  ["cargo poetry uv hatch flit pdm deno vsce", /^(?:publish|yank)(?:$| )/],
  ["twine gem nuget dotnet", /^(?:nuget )?(?:upload|push|yank)(?:$| )/],
  ["mvn mvnw gradle gradlew make", /(?:^| )(?:deploy|publish)(?:$| )/],
  ["aws gcloud gsutil az doctl", CLOUD_VERB],
  ["redis-cli valkey-cli", /(?:^| )(?:flushall|flushdb|del)(?:$| )/i],
  ["prisma rails rake", /^(?:migrate reset|db:(?:drop|reset))(?:$| )/],
];
const subcommandOf = new Map(
  SUBCOMMANDS.flatMap(([programs, subcommand]) => programs.split(" ").map((name) => [name, subcommand])),
);

const ALWAYS = /^(?:mkfs(?:\.\w+)?|wipefs|shred|dropdb|dropuser|userdel|shutdown|reboot|poweroff|sendmail)$/;

export function hasFlag(args: string[], letter: RegExp, long: string): boolean {
  return args.some((arg) => arg === long || (/^-[A-Za-z]+$/.test(arg) && letter.test(arg)));
}

/** Git commands that throw away work which no commit holds. */
function discardsWork(subcommand: string, args: string[]): boolean {
  if (subcommand === "reset") return args.includes("--hard");
  if (subcommand === "branch") return args.includes("-D");
  return subcommand === "clean" && !hasFlag(args, /n/, "--dry-run");
}

/** A request that names a changing method, to a machine other than the agent's own. */
function changesServer(args: string[]): boolean {
  const line = ` ${args.join(" ")} `;
  const isLocal = /[ /@](?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])[:/ ]/.test(line);
  return !isLocal && / (?:-[a-z]{0,4}X ?|--request[ =]|--method[ =])(?:POST|PUT|PATCH|DELETE) /i.test(line);
}

/** Whether a program, given these arguments, does something that is hard to undo. Deleting files is judged apart. */
export function isIrreversibleProgram(program: string, args: string[]): boolean {
  if (args.some((arg) => TRIAL.test(arg))) return false;
  if (ALWAYS.test(program)) return true;
  const words = args.filter(
    (arg, index) => !/^[-+]/.test(arg) && !OPTION_WITH_VALUE.test(args[index - 1] ?? ""),
  );
  const [first = ""] = words;
  if (program === "git" && first === "push") return !hasFlag(args, /n/, "--dry-run");
  if (program === "git" && discardsWork(first, args)) return true;
  if (program === "dd") return args.some((arg) => /^of=\/dev\/(?!null|std|shm)/.test(arg));
  if (program === "crontab") return args.includes("-r");
  if (program === "rsync") return args.some((arg) => arg.startsWith("--delete"));
  if (/^(?:docker|podman)(?:-compose)?$/.test(program) && words.includes("down"))
    return hasFlag(args, /v/, "--volumes");
  if (/^(?:curl|wget|gh)$/.test(program) && changesServer(args)) return true;
  return subcommandOf.get(program)?.test(words.join(" ")) ?? false;
}
