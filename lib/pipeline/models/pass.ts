import { selectAnswer } from "@/db/answers";
import type { Db } from "@/db/db";
import type { JobRow } from "@/db/jobs";
import type { ModelLocks } from "@/db/model-locks";
import { lockModelJobOfClass } from "@/db/model-jobs";
import { getSetting } from "@/db/settings";
import type { Diagnoser } from "@/lib/diagnosis/diagnoser";
import type { Diagnosis } from "@/lib/diagnosis/diagnosis";
import type { EmbedText } from "@/lib/diagnosis/model/load-embedder";
import { createModelDiagnoser, type LocalModel } from "@/lib/diagnosis/model/model-diagnoser";
import { formatProjectVersion, readRefit } from "@/lib/pipeline/refit/refit-setting";
import { gradeNextRun } from "@/lib/pipeline/replay/grade-next-run";
import type { Writer } from "@/lib/server/writes";
import { createMutex } from "@/lib/shared/create-mutex";
import type { Embedding } from "@/lib/shared/stats/embedding";
import type { ModelRequests } from "./model-service";
import { lockNextModelJob } from "./queue";
import { recheckAnswer } from "./recheck";

export interface ModelPassHost extends Pick<Writer, "storeReplayRun"> {
  /** Called before each run of the encoder, so that the server knows which answer to skip if this process dies or hangs. */
  setCurrentJob(job: JobRow | null): Promise<void>;
  storeRecheck(job: JobRow, result: Diagnosis | string): Promise<void>;
  storeModelVersion(modelVersion: string): Promise<void>;
}

/** Builds a model that awaits `beforeRun` before each run of its encoder. */
export type CreateModel = (beforeRun: () => Promise<void>) => LocalModel;

export interface ModelPass extends ModelRequests {
  /** Diagnoses the next queued answer, and resolves to whether there was one. */
  diagnoseNext: () => Promise<boolean>;
}

/** Alternates between queued answers and requests. A complaint preempts either between any two runs of a model. */
export function createModelPass(
  db: Db,
  locks: ModelLocks,
  createModel: CreateModel,
  embedText: EmbedText,
  host: ModelPassHost,
): ModelPass {
  const modelVersion = createModelDiagnoser(createModel(async () => {})).version;
  async function createProjectDiagnoser(model: LocalModel, project: string): Promise<Diagnoser> {
    const refit = await readRefit(db, project, modelVersion);
    const version = formatProjectVersion(modelVersion, refit);
    const calibration = refit?.adopted ? { version, classifier: refit.adopted.classifier } : undefined;
    return { ...createModelDiagnoser(model, calibration), version };
  }
  async function diagnoseComplaints(): Promise<void> {
    let job: JobRow | undefined;
    while ((job = await lockModelJobOfClass(db, locks, "complaints"))) await runJob(job, false);
  }
  async function runJob(job: JobRow, isPreemptible: boolean): Promise<void> {
    const model = createModel(async () => {
      if (isPreemptible) await diagnoseComplaints();
      await host.setCurrentJob(job);
    });
    try {
      await host.setCurrentJob(job);
      const row = await selectAnswer(db, job.id);
      const result = row && (await recheckAnswer(db, row, await createProjectDiagnoser(model, row.project)));
      await host.storeRecheck(job, result ?? "The answer is no longer stored.");
    } finally {
      await host.setCurrentJob(null);
      await locks.unlock(job.id);
    }
  }
  let answerCount = 0;
  async function diagnoseNext(): Promise<boolean> {
    await locks.registerProcess();
    // Checked at every step, so that nodes agree again after a rolling upgrade or a rollback.
    if ((await getSetting(db, "modelVersion")) !== modelVersion) await host.storeModelVersion(modelVersion);
    // A reviewer is waiting for a replay, so it comes before every answer.
    if (
      await gradeNextRun(db, locks, host, (project) =>
        createProjectDiagnoser(
          createModel(async () => {}),
          project,
        ),
      )
    )
      return true;
    const job = await lockNextModelJob(db, locks, answerCount++);
    if (job) await runJob(job, job.priority >= 0);
    return job !== undefined;
  }
  async function prepareRequestRun(): Promise<void> {
    await diagnoseComplaints();
    await host.setCurrentJob(null);
  }
  async function embedTexts(texts: string[]): Promise<Embedding[]> {
    const embeddings: Embedding[] = [];
    for (const text of texts) embeddings.push(await prepareRequestRun().then(() => embedText(text)));
    return embeddings;
  }
  const requestDiagnoser = createModelDiagnoser(createModel(prepareRequestRun));
  const runExclusive = createMutex();
  return {
    diagnoseNext: () => runExclusive(diagnoseNext),
    embedTexts: (texts) => runExclusive(() => embedTexts(texts)),
    predict: (answer) => runExclusive(() => requestDiagnoser.predict(answer)),
  };
}
