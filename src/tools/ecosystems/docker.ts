import type { Tool } from '../tool.ts';

/** Container tools, and deployment tools that belong to no language. */
export const DOCKER_TOOLS: readonly Tool[] = [
  {
    name: 'docker',
    commands: {
      'docker compose up': 'dev',
      'docker build': { capability: 'publish', packagesLocally: true },
      'docker buildx build': { capability: 'publish', packagesLocally: true },
      'docker buildx bake': { capability: 'publish', packagesLocally: true },
      'docker push': 'publish',
      'docker compose build': { capability: 'publish', packagesLocally: true },
    },
  },
  {
    name: 'docker-compose',
    commands: { 'docker-compose up': 'dev', 'docker-compose build': { capability: 'publish', packagesLocally: true } },
  },
  {
    name: 'podman',
    commands: { 'podman build': { capability: 'publish', packagesLocally: true }, 'podman push': 'publish' },
  },
  { name: 'hadolint', commands: { hadolint: 'audit' } },
  { name: 'fly', commands: { 'fly deploy': 'publish', 'flyctl deploy': 'publish' } },
  { name: 'kubectl', commands: { kubectl: 'publish' } },
  { name: 'helm', commands: { helm: 'publish' } },
  { name: 'scp', commands: { scp: 'publish' } },
  { name: 'ssh', commands: { ssh: 'publish' } },
  { name: 'aws', commands: { aws: 'publish' } },
  { name: 'gcloud', commands: { gcloud: 'publish' } },
  { name: 'gsutil', commands: { gsutil: 'publish' } },
  { name: 'az', commands: { az: 'publish' } },
  { name: 'heroku', commands: { heroku: 'publish' } },
  { name: 'terraform', commands: { 'terraform apply': 'publish' } },
  { name: 'ansible-playbook', commands: { 'ansible-playbook': 'publish' } },
];
