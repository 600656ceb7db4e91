#include "base/sha256.hpp"

#include <boost/hash2/sha2.hpp>

namespace voxtally {

struct Sha256::State {
  boost::hash2::sha2_256 hash;
};

Sha256::Sha256() : state_(std::make_unique<State>()) {}
Sha256::~Sha256() = default;

void Sha256::update(std::span<const std::uint8_t> bytes) {
  state_->hash.update(bytes.data(), bytes.size());
}

void Sha256::update(std::string_view bytes) { state_->hash.update(bytes.data(), bytes.size()); }

std::string Sha256::finish() { return to_string(state_->hash.result()); }

std::string sha256(std::string_view bytes) {
  Sha256 hash;
  hash.update(bytes);
  return hash.finish();
}

}  // namespace voxtally
