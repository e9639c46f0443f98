claims:
  - id: latent-class-model
    title: Two views that are independent given a latent class
    source: Arora, Khandeparkar, Khodak, Plevrakis and Saunshi 2019
    definition: true
  - id: latent-class-bound
    title: A small contrastive loss makes the mean classifier good
    source: Arora, Khandeparkar, Khodak, Plevrakis and Saunshi 2019
  - id: few-label-means
    title: One label for each genre achieves the same bound on average
  - id: worse-encoder-wins
    title: The contrastive loss can prefer a useless encoder to a perfect one
  - id: many-negatives
    title: With many negatives, collisions fill the loss
equivalent_faults:
  "_deal: 2 * users -> users": The random keys are below 1, so the users stay apart. The factor only guards against a sum that rounds up.
  "_deal: rng.random(users.size) -> np.minimum(rng.random(users.size), rng.random(users.size))": Independent keys of any one continuous law give a uniform shuffle.
