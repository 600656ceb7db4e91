#include "base/random.hpp"

#include <array>
#include <boost/crc.hpp>
#include <vector>

namespace voxtally {
namespace {

// A hash whose multiplier moves on with each word.
struct WordHash {
  std::uint32_t multiplier;
  std::uint32_t step;

  std::uint32_t operator()(std::uint32_t word) {
    word ^= multiplier;
    multiplier *= step;
    word *= multiplier;
    return word ^ word >> 16;
  }
};

void mix_into(std::uint32_t& target, std::uint32_t hashed) {
  target = 0xca01f9dd * target - 0x4973f715 * hashed;
  target ^= target >> 16;
}

// `SeedSequence(entropy).generate_state(4, uint64)`.
std::array<std::uint64_t, 4> seed_sequence(std::span<const std::uint64_t> entropy) {
  std::vector<std::uint32_t> words;
  for (const std::uint64_t number : entropy) {
    words.push_back(static_cast<std::uint32_t>(number));
    if (number >> 32 != 0) words.push_back(static_cast<std::uint32_t>(number >> 32));
  }
  std::array<std::uint32_t, 4> pool{};
  if (words.size() < pool.size()) words.resize(pool.size());

  WordHash absorb{0x43b0d7e5, 0x931e8875};
  for (std::size_t index = 0; index < pool.size(); ++index) pool[index] = absorb(words[index]);
  for (const std::uint32_t& source : pool) {
    for (std::uint32_t& target : pool) {
      if (&source != &target) mix_into(target, absorb(source));
    }
  }
  for (const std::uint32_t word : std::span(words).subspan(pool.size())) {
    for (std::uint32_t& target : pool) mix_into(target, absorb(word));
  }

  WordHash emit{0x8b51f9dd, 0x58f38ded};
  std::array<std::uint64_t, 4> state{};
  for (std::size_t half = 0; half < 2 * state.size(); ++half) {
    state[half / 2] |= std::uint64_t{emit(pool[half % pool.size()])} << (32 * (half % 2));
  }
  return state;
}

std::uint64_t crc_of(std::string_view name) {
  boost::crc_32_type crc;
  crc.process_bytes(name.data(), name.size());
  return crc.checksum();
}

}  // namespace

Random::Random(std::span<const std::uint64_t> entropy) {
  const auto seed = seed_sequence(entropy);
  increment_ = (Wide{seed[2]} << 64 | seed[3]) << 1 | 1;
  next();
  state_ += Wide{seed[0]} << 64 | seed[1];
  next();
}

Random::Random(std::uint64_t seed, std::string_view name)
    : Random(std::array{seed, crc_of(name)}) {}

}  // namespace voxtally
